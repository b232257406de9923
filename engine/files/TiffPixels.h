#pragma once

#include "engine/files/SampleCoding.h"
#include "engine/files/TiffFile.h"
#include "engine/image/Image.h"

#include <vector>

namespace umatscope {

/// Which of a pixel's stored samples becomes a channel, and how.
struct TiffChannel {
    std::uint16_t sample = 0;
    SampleCoding coding;
};

/// Fills `image` from the current page, whether it is stored in strips or tiles, interleaved or in planes.
/// Tells whether every part was stored: a sparse file leaves parts out, and those stay zero.
bool readTiffPixels(TiffFile& file, const Input& input, const std::vector<TiffChannel>& channels, Image& image);

/// Fills a u8 RGB `image` through libtiff's own conversion, which handles subsampled YCbCr.
void readTiffAsRgb(TiffFile& file, Image& image);

} // namespace umatscope
