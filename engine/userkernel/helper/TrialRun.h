#pragma once

#include "engine/userkernel/helper/HelpedStep.h"

namespace umatscope {

/// Launches the job's trial on memory of its own, or searches it for mistakes, and fills the reply.
void runTrial(const HelpedRun& run);

} // namespace umatscope
