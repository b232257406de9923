#pragma once

#include "engine/userkernel/helper/HelpedStep.h"

namespace umatscope {

/// In the helper process: launches a copy of the job's kernel that reports what its probe asks. Throws Error, naming
/// the line, if an expression cannot be probed.
ProbeAnswer runProbe(HelpedStep& step, const HelpedRun& run);

} // namespace umatscope
