#pragma once

#include "engine/userkernel/helper/HelpedStep.h"

namespace umatscope {

/// In the helper process: times the last launch of the job's plan, and has a copy of its kernel count what each line
/// does. Throws Error.
KernelCost runProfile(HelpedStep& step, const HelpedRun& run);

} // namespace umatscope
