#pragma once

#include "engine/ops/automatic/AutoThresh.h"

namespace umatscope {

class DeviceCall;

// Otsu's rule in whole numbers, so that the host and every device agree. Of N samples whose bins add up to S, let n
// with the sum s lie up to an occupied bin. That split scores (S n - s N)² / (n (N - n)). The highest score wins, and
// among equal ones the lowest bin. Two scores are compared by multiplying each with the other's divisor.

std::optional<int> otsu(const Bins& bins);

/// Queues the histogram and the choice, and leaves the value on the device. It does nothing for another method, for
/// binned data, and where kernels/otsu.cl cannot run.
void queueOtsu(const DeviceCall& call);

} // namespace umatscope
