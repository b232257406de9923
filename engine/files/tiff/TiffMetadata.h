#pragma once

#include "engine/files/tiff/TiffFile.h"

#include <array>
#include <span>

namespace umatscope {

/// The two resolution tags, whatever their unit. They are 0 where they are missing.
std::array<double, 2> resolutionTags(const TiffFile& file);
/// What the tags of the current page say about these of its bands, counted from 0. What cannot be understood becomes a
/// notice.
Metadata readMetadata(const TiffFile& file, std::span<const int> bands, std::vector<std::string>& notices);
void writeMetadata(const TiffFile& file, const Metadata& metadata);
/// The pixel size, if it is one that only ImageJ's description can hold.
std::optional<PixelSize> sizeForImageJ(const Metadata& metadata);

/// One name, which can be empty, for each of so many bands, from GDAL's XML.
std::vector<std::string> bandNames(std::string_view xml, std::size_t bands);

} // namespace umatscope
