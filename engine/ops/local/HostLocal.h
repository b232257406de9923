#pragma once

#include "engine/ops/local/LocalParams.h"

#include <stop_token>

namespace umatscope {

/// The plain version of the local threshold: the reference for the kernels, and the fallback without a device.
/// `output` gives the type and maxval. NaN and infinities are left out of every window.
Image hostLocalThreshold(const Image& src, const ThresholdParams& output, const LocalParams& local,
                         const std::stop_token& stop = {});

/// The pixels of `result` that differ from the host version, apart from those within rounding of their threshold.
std::size_t countLocalDifferences(const Image& src, const ThresholdParams& output, const LocalParams& local,
                                  const Image& result);

} // namespace umatscope
