#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

/// cv::medianBlur, at every depth.
Operation medianOperation();

void deviceMedian(const DeviceCall& call);

} // namespace umatscope
