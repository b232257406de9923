#pragma once

#include "engine/chain/Plane.h"

namespace umatscope {

/// Maxval as a result of that depth holds it.
double writtenMaxval(const Values& selector, Depth depth);

/// What runs from black to white in a step's output, and what the sliders of the next step span.
Range rangeAfter(const StepReport& done, const Subject& input, Plane& output);

} // namespace umatscope
