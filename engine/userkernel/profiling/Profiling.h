#pragma once

#include "engine/chain/Engine.h"
#include "engine/userkernel/profiling/KernelCost.h"

namespace umatscope {

/// Measures each pass of the request's kernel on its device, and leaves its result alone. Throws Error.
std::vector<KernelCost> profileKernel(Engine& engine, const Request& request);

} // namespace umatscope
