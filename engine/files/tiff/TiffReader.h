#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/Footage.h"
#include "engine/files/tiff/TiffIndex.h"

namespace umatscope {

/// Reads a page, counted from 1. With `channel`, a number or a name, it reads only that band, or that page among the
/// planes of a hyperstack's channel. A palette's or a conversion's colours are left whole.
Decoded readTiff(Input& input, const TiffIndex& index, int page, std::string_view channel, const FrameWish& wish);

/// Those of a hyperstack's channels, or else of the first page's bands.
std::vector<std::string> tiffChannelNames(Input& input, const TiffIndex& index);

} // namespace umatscope
