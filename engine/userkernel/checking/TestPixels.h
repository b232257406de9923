#pragma once

#include "engine/image/Image.h"

namespace umatscope {

/// Pixels from all over the real image, so that each differs from its neighbours and a mask stays one. A flat image
/// would hide every mistake, and gives way to noise.
Image testPixelsFrom(const Image& real, const Shape& shape, unsigned seed);

} // namespace umatscope
