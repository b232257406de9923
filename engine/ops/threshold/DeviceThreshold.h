#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/ocl/UMat.h"
#include "engine/ops/call/DeviceCall.h"
#include "engine/ops/threshold/LaunchConfig.h"
#include "engine/ops/threshold/ThresholdParams.h"

namespace umatscope {

BuildOptions thresholdOptions(const DeviceInfo& device, Depth depth, ThresholdType type, const LaunchConfig& launch);

/// Thresh, maxval and the lowest value, as the depth holds them. kernels/threshold.cl explains the lowest value that
/// is one too high.
std::array<double, 3> thresholdConstants(Depth depth, const ThresholdParams& params);

/// Thresholds `src` into `dst`, which may be the same UMat, and waits. `dst` is given the shape of `src`.
/// On views the vector width narrows until aligned vectors cover exactly the view.
void threshold(ProgramCache& cache, const UMat& src, UMat& dst, const ThresholdParams& params, LaunchConfig launch);

/// The same for a call whose thresh is being chosen on the device. It is only queued.
void thresholdAtChosen(const DeviceCall& call, const ThresholdParams& params, const LaunchConfig& launch);

/// The same on unpadded rows and with no local size. Where our rows have padding, it works on copies.
void thresholdAsOpenCv(const DeviceCall& call, const ThresholdParams& params, const LaunchConfig& launch);

} // namespace umatscope
