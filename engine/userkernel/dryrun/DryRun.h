#pragma once

#include "engine/userkernel/dryrun/DryTrace.h"
#include "engine/userkernel/source/KernelParameter.h"
#include "engine/userkernel/source/SourceText.h"

namespace umatscope {

/// Follows one work-item through the kernel `entry` of preprocessed lexemes. It reads every branch, repeats each loop
/// whose end is known, and stops after some hundred thousand steps. The trace is empty if the kernel is not in sight.
DryTrace dryRun(const Tokens& lexemes, const std::string& entry, const std::vector<KernelParameter>& signature,
                const DryLaunch& launch);

} // namespace umatscope
