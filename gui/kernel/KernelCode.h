#pragma once

#include "engine/chain/Report.h"

namespace umatscope {

/// A C++ function for OpenCV that builds, binds and runs a user's kernel as that step did, on an image of any size.
/// The step must not be a replay.
std::string kernelCode(const StepReport& done);

} // namespace umatscope
