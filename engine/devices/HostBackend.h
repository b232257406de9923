#pragma once

#include "engine/devices/Backend.h"

namespace umatscope {

/// Runs the plain versions.
class HostBackend final : public Backend {
public:
    explicit HostBackend(Recorder& recorder) : m_recorder(recorder) {}

    const DeviceInfo& info() const override { return m_info; }
    std::uint64_t budget() const override;
    bool showsResults() const override { return false; }
    void bringIn(const Step& /*step*/, Plane& plane) override { plane.onHost(); }
    StepResult run(const StepCall& call) override;
    Histogram histogram(Plane& plane, const Rect& region) override;
    SplitSums splitSums(Plane& plane, const Rect& region, const SplitRule& rule) override;
    std::size_t countAbove(Plane& plane, double thresh) override;
    /// It reads only a few rows for each of the frame's, which is right for thumbnails.
    Image draw(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Plane*>& planes) override;

private:
    Recorder& m_recorder;
    DeviceInfo m_info;
};

} // namespace umatscope
