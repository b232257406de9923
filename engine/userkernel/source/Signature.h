#pragma once

#include "engine/image/Depth.h"
#include "engine/ocl/Program.h"
#include "engine/userkernel/UserKernelRun.h"

namespace umatscope {

/// The kernel that the plan means. Throws, listing the kernels, if there is none such or the plan must say which.
std::string entryOf(const Program& program, const KernelPlan& plan);

/// Nothing where the driver does not describe it.
std::optional<std::vector<KernelParameter>> signatureOf(Program& program, const std::string& entry,
                                                        std::string_view source);

KernelLimits limitsOf(Program& program, const std::string& entry);

/// The plan's local size, or for a wish the nearest one that the kernel allows.
std::optional<WorkSize> localSizeOf(Program& program, const std::string& entry, const KernelPlan& plan);

/// Throws, showing the expected declaration, unless the program has the kernel `threshold` with its argument list.
/// Types are checked where the driver describes them, which it does for a fresh compile.
void requireThresholdSignature(Program& program, Depth depth);

} // namespace umatscope
