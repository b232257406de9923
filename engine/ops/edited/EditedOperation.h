#pragma once

#include "engine/ops/Operation.h"
#include "engine/ops/threshold/LaunchConfig.h"
#include "engine/ops/threshold/ThresholdParams.h"

namespace umatscope {

/// In seconds, for one launch.
inline constexpr double defaultTimeLimit = 10;

/// One run of a user's version of the kernel `threshold`. It never runs in the calling process.
struct KernelJob {
    SourceFile source;
    /// Added to the usual build options.
    std::string options;
    double timeLimit = defaultTimeLimit;
    ThresholdParams params;
    LaunchConfig launch;
};

/// The threshold, with a user's kernel in place of ours.
Operation editedOperation();

} // namespace umatscope
