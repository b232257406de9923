#pragma once

#include "engine/chain/Backend.h"
#include "engine/helper/EditedRunner.h"
#include "engine/ops/DeviceCall.h"

namespace umatscope {

class DeviceLabels;

/// An opened OpenCL device with its buffers, and with the helper process for users' kernels.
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
    Plane run(const StepCall& call) override;
    Plane stamp(Plane& plane, Plane& gaps, double value, Depth depth) override;
    Histogram histogram(Plane& plane, const Rect& region) override;
    SplitSums splitSums(Plane& plane, const Rect& region, const SplitRule& rule) override;
    std::size_t countAbove(Plane& plane, double thresh) override;
    ObjectTable measure(Plane& mask, Connectivity connectivity, Plane& grey) override;
    Plane paintObjects(Plane& mask, Connectivity connectivity, Plane& grey, const ObjectStyle& style) override;
    std::size_t objectAt(Plane& mask, Connectivity connectivity, int x, int y) override;
    Image draw(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Plane*>& planes) override;

    /// Makes the next step start on an output of known wrong bytes, so that an earlier result cannot pass for its own.
    void spoilNextOutput() { m_spoils = true; }

    void finishStoring(std::chrono::milliseconds patience, std::vector<std::string>& notices) {
        m_edited.finishStoring(patience, notices);
    }

    /// Frees the buffers that no Plane holds.
    void releaseIdle();

    /// Also frees what operations keep. The device stays open, since programs in the cache belong to it.
    void release();

    void releaseHelper() { m_edited.release(); }

private:
    const DeviceLabels& labelsOf(Plane& mask, Connectivity connectivity);

    Device m_device;
    ProgramCache& m_cache;
    bool m_showsResults;
    bool m_spoils = false;
    MatPool m_images;
    MatPool m_frames;
    /// For the one-channel images of a chain on colours.
    MatPool m_merged;
    MatPool m_paintings;
    MatPool m_tables;
    DeviceStates m_states;
    EditedRunner m_edited;
};

} // namespace umatscope
