#pragma once

#include "engine/ops/threshold/ThresholdParams.h"

namespace umatscope {

/// The plain version of the threshold: the reference for the kernel, and the fallback without a device.
Image hostThreshold(const Image& src, const ThresholdParams& params);

/// The pixels of `result` that differ from the host version, which is made a row at a time and not kept.
std::size_t countThresholdDifferences(const Image& src, const ThresholdParams& params, const Image& result);

/// The samples that the threshold finds above `thresh`.
std::size_t countAbove(const Image& src, double thresh);

} // namespace umatscope
