#pragma once

#include "engine/chain/Backend.h"

namespace umatscope {

/// Runs a step on an input that has gaps. Preparing steps see them filled from their rim, windows leave them out, and
/// nothing is selected in them. A user's kernel gets the pixels as they are.
Plane runAroundGaps(Backend& backend, const StepCall& call, const std::shared_ptr<Plane>& input);

/// The shape that a device must be able to work on.
Shape workingShape(const Request& request);

} // namespace umatscope
