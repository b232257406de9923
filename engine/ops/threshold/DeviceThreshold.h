#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/ocl/UMat.h"
#include "engine/ops/threshold/LaunchConfig.h"
#include "engine/ops/threshold/ThresholdParams.h"

namespace umatscope {

BuildOptions thresholdOptions(const DeviceInfo& device, Depth depth, ThresholdType type, const LaunchConfig& launch);

/// The second and third step alone, for any program with the kernel `threshold`.
void launchThreshold(Program& program, const UMat& src, const UMat& dst, const ThresholdParams& params,
                     const LaunchConfig& launch);

/// Thresholds `src` into `dst`, which may be the same UMat, and waits. `dst` is given the shape of `src`.
/// On views the vector width narrows until aligned vectors cover exactly the view.
void threshold(ProgramCache& cache, const UMat& src, UMat& dst, const ThresholdParams& params, LaunchConfig launch);

} // namespace umatscope
