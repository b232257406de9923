#pragma once

#include "engine/files/Metadata.h"
#include <string_view>

namespace umatscope {

// Both take an Exif block with or without its "Exif" prefix.

/// 1 to 8. It is 1 if the block has none.
int exifOrientation(std::string_view exif);
std::optional<Resolution> exifResolution(std::string_view exif);

} // namespace umatscope
