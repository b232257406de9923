#pragma once

#include "engine/image/Image.h"

namespace umatscope {

/// Turns OpenCV's order of three or four channels into ours, or back.
void swapRedAndBlue(Image& image);

} // namespace umatscope
