#pragma once

#include "engine/chain/DeviceBackend.h"
#include "engine/chain/HostBackend.h"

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

/// Finds devices when they are first needed, and keeps open each one that has been used.
class DevicePool {
public:
    /// For `treatAs`, see Device.
    DevicePool(Recorder& recorder, ProgramCache& cache, std::optional<DeviceKind> treatAs = {})
        : m_recorder(recorder), m_cache(cache), m_treatAs(treatAs), m_host(recorder) {}

    const DeviceList& list();
    HostBackend& host() { return m_host; }

    /// The back end for a selector of DeviceList::find. Where the default device cannot do the job, the next one that
    /// can is taken, and at last the host. A named one that lacks fp64 also gives way to the host. Each adds a notice.
    Backend& choose(const std::string& selector, const Needs& needs, std::vector<std::string>& notices);

    /// Like `choose`, for work that has no host version. Throws where that gives the host.
    DeviceBackend& require(const std::string& selector, Needs needs);

    void forEachOpen(const std::function<void(DeviceBackend&)>& visit);

private:
    DeviceBackend* find(const std::string& selector, const Needs& needs, std::vector<std::string>& notices);
    DeviceBackend* findDefault(const Needs& needs, std::vector<std::string>& notices);
    DeviceBackend& open(std::size_t index);

    Recorder& m_recorder;
    ProgramCache& m_cache;
    std::optional<DeviceKind> m_treatAs;
    HostBackend m_host;
    std::optional<Discovery> m_discovery;
    std::map<std::size_t, DeviceBackend> m_open;
};

} // namespace umatscope
