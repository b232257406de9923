#pragma once

#include "engine/chain/Report.h"

namespace umatscope {

/// A C++ function for OpenCV that builds, binds and runs a user's kernel as that step did, on an image of any size.
/// For a replay it takes a UMat for each of `capture`'s buffers, laid out as they were.
std::string kernelCode(const StepReport& done, const Capture* capture = nullptr);

} // namespace umatscope
