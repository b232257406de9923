#pragma once

#include "engine/ops/call/StepCall.h"
#include "engine/ops/frame/Scene.h"
#include "engine/ops/histogram/SplitSums.h"

namespace umatscope {

/// Where an evaluator's work is done: on one OpenCL device, or on the host.
class Backend {
public:
    virtual ~Backend() = default;

    virtual const DeviceInfo& info() const = 0;
    /// The bytes that the outputs of a chain's steps may keep.
    virtual std::uint64_t budget() const = 0;
    /// Whether looking at a result is best done here, rather than by bringing it to the host.
    virtual bool showsResults() const = 0;

    /// Puts a plane where the step will read it, so that the transfer does not count as part of the step.
    virtual void bringIn(const Step& step, Plane& plane) = 0;
    /// Starts that for a plane that a later run will need, where it can go on beside the kernels.
    virtual void sendAhead(const Step& /*step*/, Plane& /*plane*/) {}
    /// Memory from which an upload is fastest.
    virtual Image blankForUpload(const Shape& shape) { return Image(shape); }
    /// Whether such memory is worth a copy.
    virtual bool pinsMemory() const { return false; }
    virtual StepResult run(const StepCall& call) = 0;
    /// For a Choose step. The result has no `chosenOnDevice` where the host has to choose.
    virtual StepResult queueChoice(const StepCall& /*call*/) { return {}; }

    // These three leave a plane's no-data pixels out.
    virtual Histogram histogram(Plane& plane, const Rect& region) = 0;
    virtual SplitSums splitSums(Plane& plane, const Rect& region, const SplitRule& rule) = 0;
    virtual std::size_t countAbove(Plane& plane, double thresh) = 0;
    /// The selected pixels of a mask, if its bits are at hand.
    virtual std::optional<std::size_t> countPacked(const Plane& /*mask*/) { return std::nullopt; }

    virtual Image draw(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Plane*>& planes) = 0;
};

} // namespace umatscope
