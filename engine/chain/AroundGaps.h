#pragma once

#include "engine/chain/Request.h"
#include "engine/devices/Backend.h"

namespace umatscope {

/// Runs a step on an input that has gaps, by its operation's GapRule. `call.input` is `*input`.
Made runAroundGaps(Backend& backend, const StepCall& call, const std::shared_ptr<Plane>& input, const Request& request);

/// The step with the maxval that an image of that depth holds, also if it comes to work on floats.
Step heldAt(Depth depth, Step step);

/// The shape that a device must be able to work on.
Shape workingShape(const Request& request);

} // namespace umatscope
