#pragma once

#include "engine/image/Depth.h"
#include "engine/ocl/Program.h"

namespace umatscope {

/// Throws, showing the expected declaration, unless the program has the kernel `threshold` with its argument list.
/// Types are checked where the driver describes them, which it does for a fresh compile.
void requireThresholdSignature(Program& program, Depth depth);

} // namespace umatscope
