#pragma once

#include "engine/ocl/DeviceInfo.h"
#include "engine/trace/Recorder.h"

#include <CL/opencl.hpp>

#include <optional>

namespace umatscope {

class Staging;

/// An opened OpenCL device: its context and one in-order queue with profiling.
/// It must outlive the UMats, programs and kernels that were made for it.
class Device {
public:
    /// `treatAs` selects another kind's kernels and transfers, so that one device can check them all.
    Device(const cl::Device& handle, Recorder& recorder, std::optional<DeviceKind> treatAs = {});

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
    DeviceInfo m_info;
    Recorder* m_recorder;
    cl::Device m_handle;
    cl::Context m_context;
    cl::CommandQueue m_queue;
    mutable cl::CommandQueue m_uploadQueue;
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
