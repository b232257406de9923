#pragma once

#include "engine/image/Image.h"

namespace umatscope {

/// The orientation, 1 to 8, in an Exif block with or without its "Exif" prefix. It is 1 if the block has none.
int exifOrientation(std::string_view exif);

/// Turns and mirrors stored pixels as an Exif or TIFF orientation asks.
Image upright(const Image& stored, int orientation);

} // namespace umatscope
