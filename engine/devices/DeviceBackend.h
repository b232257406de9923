#pragma once

#include "engine/devices/Backend.h"
#include "engine/ops/call/DeviceCall.h"

namespace umatscope {

struct DeviceSamples;

/// An opened OpenCL device with its buffers, and with the helper for the code that it does not trust.
class DeviceBackend final : public Backend {
public:
    DeviceBackend(Device opened, ProgramCache& cache);
    DeviceBackend(const DeviceBackend&) = delete;
    DeviceBackend& operator=(const DeviceBackend&) = delete;
    ~DeviceBackend() override = default;

    const Device& device() const { return m_device; }
    void changeQueue(const cl::CommandQueue& queue) { m_device.changeQueue(queue); }

    void setTraits(const DeviceTraits& traits) { m_device.setTraits(traits); }

    const DeviceInfo& info() const override { return m_device.info(); }
    std::uint64_t budget() const override { return info().memoryBytes / 2; }
    bool showsResults() const override { return m_showsResults; }
    void bringIn(const Step& step, Plane& plane) override;
    void sendAhead(const Step& step, Plane& plane) override;
    bool pinsMemory() const override { return !m_device.sharesHostMemory(); }
    StepResult queueChoice(const StepCall& call) override;
    Image blankForUpload(const Shape& shape) override;
    StepResult run(const StepCall& call) override;
    Histogram histogram(Plane& plane, const Rect& region) override;
    SplitSums splitSums(Plane& plane, const Rect& region, const SplitRule& rule) override;
    std::size_t countAbove(Plane& plane, double thresh) override;
    std::optional<std::size_t> countPacked(const Plane& mask) override;
    Image draw(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Plane*>& planes) override;

    /// Of its valid and finite samples.
    Range rangeOf(Plane& plane);
    /// Makes the next step start on an output of known wrong bytes, so that an earlier result cannot pass for its own.
    void spoilNextOutput() { m_spoilsNextOutput = true; }

    void finishStoring(std::chrono::milliseconds patience, std::vector<std::string>& notices) {
        if (m_resources.helper)
            m_resources.helper->finishStoring(patience, notices);
    }

    /// Frees the buffers that no Plane holds.
    void releaseIdle();

    /// Also frees what operations keep. The device stays open, since programs in the cache belong to it.
    void release();

    /// Ends the helper, unless one of these steps needs it.
    void keepHelperFor(const std::vector<Step>& steps);

    DeviceResources& resources() { return m_resources; }

private:
    DeviceSamples samplesOf(Plane& plane, const Rect& region);

    Device m_device;
    bool m_showsResults;
    bool m_spoilsNextOutput = false;
    MatPool m_frames;
    MatPool m_thumbnails{m_device};
    /// For the planes that are sent ahead.
    MatPool m_arrivals{m_device};
    DeviceResources m_resources;
};

} // namespace umatscope
