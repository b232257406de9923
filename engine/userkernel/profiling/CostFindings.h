#pragma once

#include "engine/ocl/DeviceInfo.h"
#include "engine/userkernel/profiling/KernelCost.h"
#include "engine/userkernel/profiling/SiteCost.h"

namespace umatscope {

/// The few findings that matter on that device, the costliest first. `cost` has all else.
std::vector<CostFinding> findingsOf(const KernelCost& cost, const std::vector<Site>& sites, const Sample& sample,
                                    const DeviceInfo& device);

} // namespace umatscope
