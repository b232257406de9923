#pragma once

#include "engine/ocl/DeviceInfo.h"
#include "engine/trace/Recorder.h"

#include <CL/opencl.hpp>

#include <optional>

namespace umatscope {

class Staging;

/// Whose process the engine runs in.
enum class Tenancy : std::uint8_t {
    Application,
    /// It handles no signal, starts no helper process and times no kernel. Many chains share its devices.
    Library,
};

/// An opened OpenCL device: its context and one in-order queue.
/// It must outlive the UMats, programs and kernels that were made for it.
class Device {
public:
    /// `treatAs` selects another kind's kernels and transfers, so that one device can check them all.
    Device(const cl::Device& handle, Recorder& recorder, std::optional<DeviceKind> treatAs = {},
           Tenancy tenancy = Tenancy::Application);
    /// For the library: on the queue and in the context of other code, such as OpenCV.
    Device(const cl::CommandQueue& queue, Recorder& recorder, std::optional<DeviceKind> treatAs);

    /// Moves on to another queue of the same context and device, once the present one has finished.
    void changeQueue(const cl::CommandQueue& queue);
    Tenancy tenancy() const { return m_tenancy; }
    /// Whether its clock times its kernels, which makes each launch cost more.
    bool isProfiling() const { return m_tenancy == Tenancy::Application; }

    const DeviceInfo& info() const { return m_info; }
    void setTraits(const DeviceTraits& traits) { m_info.traits = traits; }
    Recorder& recorder() const { return *m_recorder; }
    const cl::Device& handle() const { return m_handle; }
    const cl::Context& context() const { return m_context; }
    const cl::CommandQueue& queue() const { return m_queue; }

    /// A second queue, whose uploads go on beside the kernels. It is made at the first call.
    const cl::CommandQueue& uploadQueue() const;

    /// Whether kernels work directly on host memory, so that mapping a buffer copies nothing.
    bool sharesHostMemory() const { return m_info.kind == DeviceKind::Cpu; }
    /// Whether a bus lies between its memory and the host's.
    bool hasOwnMemory() const { return m_hasOwnMemory; }
    /// It is made at the first call.
    Staging& staging() const;

private:
    void setKind(std::optional<DeviceKind> treatAs);

    DeviceInfo m_info;
    Recorder* m_recorder;
    cl::Device m_handle;
    cl::Context m_context;
    cl::CommandQueue m_queue;
    mutable cl::CommandQueue m_uploadQueue;
    Tenancy m_tenancy = Tenancy::Library;
    bool m_hasOwnMemory = false;
    mutable std::shared_ptr<Staging> m_staging;
};

struct Discovery {
    DeviceList list;
    /// One for each entry of the list but the last, which is the host version.
    std::vector<cl::Device> handles;
};

/// Asks the ICD loader for every usable device. This starts the drivers, which can take seconds.
Discovery discoverDevices();

} // namespace umatscope
