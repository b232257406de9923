#pragma once

#include "engine/devices/CheckedDevices.h"
#include "engine/devices/DeviceBackend.h"
#include "engine/devices/HostBackend.h"

#include <map>

namespace umatscope {

/// What a chain asks of a device.
struct Needs {
    Shape shape;
    /// How many images of that shape it holds at once.
    int images = 0;
    bool doubles = false;
    /// There is no host version.
    bool device = false;

    static Needs of(const std::vector<Step>& steps, const Shape& shape);
};

/// Finds devices when they are first needed, and keeps open each one that has been used. A device or driver that is
/// new takes a self-test first.
class DevicePool {
public:
    /// For `treatAs`, see Device.
    DevicePool(Recorder& recorder, ProgramCache& cache, CheckedDevices checked, std::optional<DeviceKind> treatAs = {},
               Tenancy tenancy = Tenancy::Application)
        : m_recorder(recorder), m_cache(cache), m_checked(std::move(checked)), m_treatAs(treatAs), m_tenancy(tenancy),
          m_host(recorder) {}

    const DeviceList& list();
    HostBackend& host() { return m_host; }
    Tenancy tenancy() const { return m_tenancy; }
    /// No driver is asked for its devices from now on. The advice says why.
    void forgoDrivers(const std::string& advice) { m_discovery = {{{DeviceInfo()}, advice}}; }
    /// The back end that works on a queue of other code. There is one for each context and device, which keeps those
    /// alive. Throws if the device fails its self-test.
    DeviceBackend& adopt(const cl::CommandQueue& queue);

    /// The back end for a selector of DeviceList::find. Where the default device cannot do the job, the next one that
    /// can is taken, and at last the host. A named one that lacks fp64 also gives way to the host. Each adds a notice.
    Backend& choose(const std::string& selector, const Needs& needs, std::vector<std::string>& notices);

    /// Like `choose`, for work that has no host version. Throws where that gives the host.
    DeviceBackend& require(const std::string& selector, Needs needs);

    /// The default passes over that device, with this cause in its notice, until `forgetPassedOver` is called.
    void passOver(const Backend& backend, const std::string& cause);
    void forgetPassedOver() { m_passedOver.clear(); }

    /// Gives up a device's context, so that its next use opens a new one.
    void reopen(const Backend& backend);

    void forEachOpen(const std::function<void(DeviceBackend&)>& visit);

private:
    DeviceBackend* find(const std::string& selector, const Needs& needs, std::vector<std::string>& notices);
    DeviceBackend* findDefault(const Needs& needs, std::vector<std::string>& notices);
    DeviceBackend& open(std::size_t index, std::vector<std::string>& notices);
    void examine(DeviceBackend& backend);
    std::string obstacleOf(std::size_t index, const Needs& needs, std::vector<std::string>& notices);

    Recorder& m_recorder;
    ProgramCache& m_cache;
    CheckedDevices m_checked;
    std::optional<DeviceKind> m_treatAs;
    Tenancy m_tenancy;
    HostBackend m_host;
    std::optional<Discovery> m_discovery;
    std::map<std::size_t, std::unique_ptr<DeviceBackend>> m_open;
    std::vector<std::unique_ptr<DeviceBackend>> m_adopted;
    /// Those with a lost context. Programs in the cache and planes may still point to them.
    std::vector<std::unique_ptr<DeviceBackend>> m_lost;
    /// Why a device failed its self-test.
    std::map<std::size_t, std::string> m_failures;
    std::map<const Backend*, std::string> m_passedOver;
};

} // namespace umatscope
