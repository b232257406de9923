#pragma once

#include "engine/api/CallerImage.h"

namespace umatscope {

/// What decides whether one of OpenCV's functions is faster here. tests/bench/library.py measures it.
struct Gain {
    /// About what OpenCV takes for a sample of a Mat.
    double openCvNs = 0;
    /// Whether our kernels win on a CPU device too, with the copies in and out.
    bool holdsOnCpu = false;
    /// OpenCV has a kernel that gives the same pixels, and on a GPU about as soon.
    bool hasGoodKernel = false;
};

/// One call of one of OpenCV's functions on a device.
class FunctionRun {
public:
    FunctionRun(Engine& engine, DeviceBackend& backend, const CallerImage& src, const CallerImage& dst);

    DeviceBackend& backend() { return m_backend; }
    /// Whether the pixels can decide who is faster, which is so on a CPU.
    bool isCloseRace() const;
    Plane& source() { return m_source; }
    /// Of the source's pixels, those that are not 0. The source keeps its packed bits.
    double selectedShare();
    /// Hands `use` the call that a step gets on the source, and makes what it leaves in `dst()` the caller's result.
    /// Nothing is written if `use` gives false before it has asked for that.
    bool withCall(const Step& step, const std::function<bool(const DeviceCall&)>& use);
    bool run(const Step& step);
    /// A selection with its defaults, and with the launch settings that the tuner has stored.
    Step tuned(const Step& selection) const;

private:
    Engine& m_engine;
    DeviceBackend& m_backend;
    const CallerImage& m_dst;
    Plane m_source;
    std::shared_ptr<UMat> m_into;
};

/// No function takes an image with fewer.
std::size_t leastSamples();

/// Gives false if OpenCV would be faster, if there is no device, or if `work` does. With a null `dst`, it only decides.
bool runFunction(const CallerImage& src, const UMatScopeImage* dst, const Gain& gain, std::optional<Depth> resultDepth,
                 const std::function<bool(FunctionRun&)>& work);

} // namespace umatscope
