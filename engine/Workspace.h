#pragma once

#include "engine/ocl/ResultPool.h"
#include "engine/ops/DeviceHistogram.h"
#include "engine/ops/DeviceLocal.h"

namespace umatscope {

/// An opened device with the image that is on it and the buffers for its results.
class Workspace {
public:
    explicit Workspace(const cl::Device& handle) : m_device(handle), m_source(m_device), m_results(m_device) {}
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace() = default;

    const Device& device() const { return m_device; }
    const UMat& source() const { return m_source; }
    ResultPool& results() { return m_results; }
    DeviceHistogram& histogram() { return m_histogram; }
    DeviceLocal& local() { return m_local; }

    /// Makes `image` the source, and tells whether that took an upload.
    bool hold(const Image& image);

    /// Frees the pixels. The device stays open, since programs in the cache belong to it.
    void release();

private:
    Device m_device;
    /// Holding it keeps its address from being reused, which makes Image::isSame a safe test.
    Image m_uploaded;
    UMat m_source;
    ResultPool m_results;
    DeviceHistogram m_histogram;
    DeviceLocal m_local;
};

} // namespace umatscope
