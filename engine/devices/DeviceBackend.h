#pragma once

#include "engine/devices/Backend.h"
#include "engine/ops/DeviceCall.h"

namespace umatscope {

struct DeviceSamples;

/// An opened OpenCL device with its buffers, and with the process for the steps that run apart.
class DeviceBackend final : public Backend {
public:
    DeviceBackend(const cl::Device& handle, Recorder& recorder, ProgramCache& cache, std::optional<DeviceKind> treatAs);
    DeviceBackend(const DeviceBackend&) = delete;
    DeviceBackend& operator=(const DeviceBackend&) = delete;
    ~DeviceBackend() override = default;

    const Device& device() const { return m_device; }

    void setTraits(const DeviceTraits& traits) { m_device.setTraits(traits); }

    const DeviceInfo& info() const override { return m_device.info(); }
    std::uint64_t budget() const override { return info().memoryBytes / 2; }
    bool showsResults() const override { return m_showsResults; }
    void bringIn(const Step& step, Plane& plane) override;
    void sendAhead(Plane& plane) override;
    Image blankForUpload(const Shape& shape) override;
    Made run(const StepCall& call) override;
    Histogram histogram(Plane& plane, const Rect& region) override;
    SplitSums splitSums(Plane& plane, const Rect& region, const SplitRule& rule) override;
    std::size_t countAbove(Plane& plane, double thresh) override;
    Image draw(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Plane*>& planes) override;

    /// Makes the next step start on an output of known wrong bytes, so that an earlier result cannot pass for its own.
    void spoilNextOutput() { m_spoilsNextOutput = true; }

    void finishStoring(std::chrono::milliseconds patience, std::vector<std::string>& notices) {
        if (m_runner)
            m_runner->finishStoring(patience, notices);
    }

    /// Frees the buffers that no Plane holds.
    void releaseIdle();

    /// Also frees what operations keep. The device stays open, since programs in the cache belong to it.
    void release();

    /// For an operation that runs apart.
    ApartRunner& runnerFor(const Operation& operation);
    void releaseHelper() { m_runner.reset(); }

private:
    MatPool& poolFor(const Shape& shape);
    const UMat& matOf(Plane& plane) { return plane.onDevice(poolFor(plane.shape())); }
    DeviceSamples samplesOf(Plane& plane, const Rect& region);

    Device m_device;
    ProgramCache& m_cache;
    bool m_showsResults;
    bool m_spoilsNextOutput = false;
    /// By channels and depth, since a pool keeps idle buffers of one shape only.
    std::map<std::pair<int, Depth>, MatPool> m_pools;
    MatPool m_frames;
    MatPool m_thumbnails{m_device};
    /// For the planes that are sent ahead.
    MatPool m_arrivals{m_device};
    DeviceStates m_states;
    std::unique_ptr<ApartRunner> m_runner;
};

} // namespace umatscope
