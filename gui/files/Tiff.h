#pragma once

#include "gui/files/Decoded.h"
#include "gui/files/Input.h"

namespace umatscope {

/// Reads a page, counted from 1. Thumbnails and masks are not pages.
Decoded readTiff(Input& input, int page);

/// Holds every depth.
void writeTiff(const Image& image, QIODevice& output);

} // namespace umatscope
