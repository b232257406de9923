#pragma once

#include "engine/devices/Plane.h"
#include "engine/ops/ApartRunner.h"
#include "engine/ops/frame/Scene.h"
#include "engine/ops/histogram/SplitSums.h"

namespace umatscope {

/// How a step is to be run.
struct StepCall {
    const Step& step;
    Plane& input;
    /// The operation's second input, or null.
    Plane* other = nullptr;
    /// What `input` is. Only its shape is needed for a step that is no part of a chain.
    Subject subject{{input.shape()}};
    std::stop_token stop;
    /// See ApartRunner::Call.
    std::size_t slot = 0;
    bool wantsMedian = false;
    double tolerance = 0;
    Image previous;
    Measurand measurand;
};

struct Made {
    /// Null for a step that gives a table.
    std::shared_ptr<Plane> plane;
    StepFindings found;
};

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
    virtual void sendAhead(Plane& /*plane*/) {}
    /// Memory from which an upload is fastest.
    virtual Image blankForUpload(const Shape& shape) { return Image(shape); }
    virtual Made run(const StepCall& call) = 0;

    // These three leave a plane's gaps out.
    virtual Histogram histogram(Plane& plane, const Rect& region) = 0;
    virtual SplitSums splitSums(Plane& plane, const Rect& region, const SplitRule& rule) = 0;
    virtual std::size_t countAbove(Plane& plane, double thresh) = 0;

    virtual Image draw(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Plane*>& planes) = 0;
};

} // namespace umatscope
