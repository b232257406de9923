#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

/// The absolute difference from the frame before, saturated at the depth's highest value. A NaN on either side gives 0.
Operation motionOperation();

} // namespace umatscope
