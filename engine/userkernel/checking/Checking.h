#pragma once

#include "engine/chain/Engine.h"
#include "engine/userkernel/checking/CheckedKernel.h"

namespace umatscope {

/// Looks for the mistakes of the request's kernel on its device. Throws Error if the kernel does not build or cannot be
/// bound.
CheckedKernel checkKernel(Engine& engine, const Request& request);

/// What a few small launches on the device show, which costs little enough for every new text. A kernel may count on
/// whole vectors and items here. For a report of a run that went well.
std::vector<KernelProblem> quickCheckKernel(Engine& engine, const Request& request, const Report& report);

} // namespace umatscope
