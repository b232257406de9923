#pragma once

#include "engine/image/Depth.h"
#include "engine/ocl/Program.h"
#include "engine/userkernel/KernelPlan.h"

namespace umatscope {

/// The kernel of that name, or for an empty one the only kernel. Throws, listing the kernels, if there is none such.
std::string entryOf(const Program& program, const std::string& wanted);

/// Nothing where the driver does not describe it.
std::optional<std::vector<KernelParameter>> signatureOf(Program& program, const std::string& entry,
                                                        std::string_view source);

KernelLimits limitsOf(Program& program, const std::string& entry);

/// One for each of the plan's entries. Throws if one is missing, or the driver does not describe it.
std::vector<BuiltKernel> builtKernelsOf(Program& program, const KernelPlan& plan);

/// Throws, showing the expected declaration, unless the program has the kernel `threshold` with its argument list.
/// Types are checked where the driver describes them, which it does for a fresh compile.
void requireThresholdSignature(Program& program, Depth depth);

} // namespace umatscope
