#pragma once

#include "engine/userkernel/KernelPlan.h"

namespace umatscope {

/// The plan with a pass for each of its entries, whose kernels those are. The `umat:` lines come from `text`.
/// Throws Error, naming the argument that cannot be bound and showing a form that works.
KernelPlan boundPlan(KernelPlan plan, const std::vector<BuiltKernel>& kernels, std::string_view text,
                     const DeviceInfo& device);

} // namespace umatscope
