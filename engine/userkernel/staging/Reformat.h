#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/userkernel/staging/HeldMemory.h"

namespace umatscope {

/// Copies a picture between two plain buffers on the device, from the format of one to that of the other.
void reformat(const HeldMemory& from, const HeldMemory& to, const Device& device, ProgramCache& cache);

} // namespace umatscope
