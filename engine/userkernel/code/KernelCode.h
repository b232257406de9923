#pragma once

#include "engine/chain/Report.h"

namespace umatscope {

/// A C++ function for OpenCV that builds, binds and runs all passes of a user's kernel as that step did, on an image of
/// any size. Its sliders are the function's parameters.
std::string kernelCode(const StepReport& done);

/// The same for a replay of that capture. The function takes a UMat for each buffer, and asserts whatever it cannot
/// derive from them. Throws Error.
std::string replayCode(const StepReport& done, const Capture& capture);

/// Such as "run_across_down".
std::string functionNameOf(const StepReport& done);

} // namespace umatscope
