#pragma once

#include "engine/files/tiff/TiffFile.h"

namespace umatscope {

/// The tags that give the current page its place on Earth.
std::map<std::uint32_t, TagValue> placeOf(const TiffFile& file);

/// Nothing unless the map is known to be in metres that hold on the ground.
std::optional<PixelSize> groundSizeOf(const TiffFile& file);

} // namespace umatscope
