#pragma once

#include "engine/image/Image.h"
#include "engine/ops/call/DeviceCall.h"
#include "engine/ops/local/LocalParams.h"
#include "engine/ops/threshold/ThresholdParams.h"

namespace umatscope {

// Bernsen's method, which goes by a window's extremes where the others go by its sums.

Image hostBernsen(const Image& src, const ThresholdParams& output, const LocalParams& local,
                  const std::stop_token& stop);
void deviceBernsen(const DeviceCall& call, const ThresholdParams& output, const LocalParams& local);

} // namespace umatscope
