#pragma once

#include "engine/image/Yuv.h"
#include "engine/ops/Operation.h"

namespace umatscope {

/// Takes a frame's planes, and gives its grey or one of its colours.
Step colourStep(const Yuv& frame, Channel channel);

} // namespace umatscope
