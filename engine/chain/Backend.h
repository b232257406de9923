#pragma once

#include "engine/chain/Plane.h"
#include "engine/chain/Request.h"
#include "engine/ops/frame/Scene.h"
#include "engine/ops/histogram/SplitSums.h"
#include "engine/ops/objects/Objects.h"

namespace umatscope {

/// How a step is to be run.
struct StepCall {
    const Step& step;
    Plane& input;
    /// What `input` is, and the step's place in the chain.
    const Subject& subject;
    std::size_t index;
    const Request& request;
    /// For its notices, and for what a user's kernel has shown of itself.
    StepReport& report;
    /// If `input` is a mask: what its selected pixels hold.
    double maskValue = 0;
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

    /// For a step that gives an image.
    virtual Plane run(const StepCall& call) = 0;

    /// See ops/gaps.
    virtual Plane stamp(Plane& plane, Plane& gaps, double value, Depth depth) = 0;
    virtual Histogram histogram(Plane& plane, const Rect& region) = 0;
    virtual SplitSums splitSums(Plane& plane, const Rect& region, const SplitRule& rule) = 0;
    virtual std::size_t countAbove(Plane& plane, double thresh) = 0;

    // `grey` has one channel and the size of `mask`.
    virtual ObjectTable measure(Plane& mask, Connectivity connectivity, Plane& grey) = 0;
    virtual Plane paintObjects(Plane& mask, Connectivity connectivity, Plane& grey, const ObjectStyle& style) = 0;
    /// The id of the object that has that pixel, or 0.
    virtual std::size_t objectAt(Plane& mask, Connectivity connectivity, int x, int y) = 0;

    virtual Image draw(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Plane*>& planes) = 0;
};

} // namespace umatscope
