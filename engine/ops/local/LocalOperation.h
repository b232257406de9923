#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

/// A threshold for each pixel, from the square around it.
Operation localOperation();

void addLocalCode(Listing& code, const Values& values, const Content& input);

} // namespace umatscope
