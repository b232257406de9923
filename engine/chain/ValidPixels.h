#pragma once

#include "engine/devices/Backend.h"

namespace umatscope {

/// What an operation really took and gave, which no-data can make differ from the planes between the steps.
struct Operands {
    std::shared_ptr<Plane> input;
    std::shared_ptr<Plane> other;
    std::shared_ptr<Plane> output;
};

/// Runs a step, and is the one place where no-data and the area are applied. The operation sees in those pixels what
/// its NoDataRule asks for, and its result carries them on. From the selection on they are set anew, to `noDataValue`
/// in samples and to 0 in a mask. `operands` comes with the call's inputs, and leaves with what the operation took and
/// gave.
StepResult runOnValidPixels(Backend& backend, const StepCall& call, double noDataValue, Operands& operands);

/// The step with the maxval that an image of that depth holds, also if it comes to work on floats.
Step heldAt(Depth depth, Step step);

} // namespace umatscope
