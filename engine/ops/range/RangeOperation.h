#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

/// cv::inRange with the same bounds for every channel. The result keeps the depth.
Operation rangeOperation();

} // namespace umatscope
