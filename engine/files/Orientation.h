#pragma once

#include "engine/image/Image.h"

namespace umatscope {

/// Turns and mirrors stored pixels as an Exif or TIFF orientation asks.
Image upright(const Image& stored, int orientation);

} // namespace umatscope
