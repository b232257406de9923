#pragma once

#include "engine/ocl/Kernel.h"
#include "engine/ops/Parameter.h"
#include "engine/ops/Presentation.h"
#include "engine/ops/call/DeviceCall.h"

#include <initializer_list>
#include <string_view>

namespace umatscope {

// What most operations share.

/// Our kernels' prelude, and then these sources.
std::string sourceOf(std::initializer_list<std::string_view> parts);

/// `-D T1=...` for that depth, with what floats and doubles need.
BuildOptions sampleOptions(Depth depth);

/// The nearest value of that depth, as a kernel argument of type T1.
KernelArg sampleArgument(Depth depth, double value);

/// For an operation with the parameter `size`: a notice if that is even.
std::string adviseOddSize(const Values& values, const StepInput& input);

/// What a step gives that subtracts some of its input's samples from others, and never gives less than 0.
Content differencesOf(const Values& values, Content input);

/// The vectors of 16 samples in a UMat that is no view, with its padding.
std::uint64_t vectorsIn(const UMat& mat);

} // namespace umatscope
