#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

/// Chooses thresh by one of autoMethods().
Operation automaticOperation();

} // namespace umatscope
