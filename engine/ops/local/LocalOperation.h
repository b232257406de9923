#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

/// A threshold for each pixel, from the square around it.
Operation localOperation();

} // namespace umatscope
