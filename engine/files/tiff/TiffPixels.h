#pragma once

#include "engine/files/SampleCoding.h"
#include "engine/files/tiff/TiffFile.h"
#include "engine/image/Image.h"

#include "engine/files/Decoded.h"
#include <vector>

namespace umatscope {

/// Which of a pixel's stored samples becomes a channel, and how.
struct TiffChannel {
    std::uint16_t sample = 0;
    SampleCoding coding;
};

/// What opens the same page again, on another thread.
struct TiffPlace {
    std::uint64_t directory = 0;
    /// See TiffFile::shiftBy.
    std::uint64_t shift = 0;
};

bool holdsJpeg2000(const TiffFile& file);

/// Fills the image from the current page, whether it is stored in strips or tiles, interleaved or in planes, on all
/// cores. The parts that a sparse file leaves out get its no-data value and are marked as missing. Without
/// such a value they get 0, as in GDAL.
void readTiffPixels(TiffFile& file, Input& input, const TiffPlace& place, const std::vector<TiffChannel>& channels,
                    Decoded& decoded);

/// Fills a u8 RGB `image` through libtiff's own conversion, which handles subsampled YCbCr and CMYK.
void readTiffAsRgb(TiffFile& file, Image& image);

} // namespace umatscope
