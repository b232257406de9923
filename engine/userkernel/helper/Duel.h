#pragma once

#include "engine/userkernel/helper/HelpedStep.h"

namespace umatscope {

/// Times the job's kernel and its rival in turns, on the same memory and by the device's clock.
Contest duel(HelpedStep& step, const HelpedRun& run);

} // namespace umatscope
