#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

Operation invertOperation();

} // namespace umatscope
