#include "engine/files/Tiff.h"
#include "engine/files/TiffFile.h"
#include "engine/image/Channel.h"

#include <cstring>
#include <vector>

namespace umatscope {

void writeTiff(const Image& image, std::ostream& output) {
    // Plain TIFF ends at 4 GiB, and data that does not compress grows a little.
    constexpr std::size_t plainLimit = 4'000'000'000;
    const Shape& shape = image.shape();
    const TiffFile file(output, shape.bytes() > plainLimit);
    TIFF* tiff = file.get();
    const bool isSigned = limits(shape.depth).lowest < 0;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, shape.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, shape.height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, shape.channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * sampleBytes(shape.depth)));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 isFloat(shape.depth) ? SAMPLEFORMAT_IEEEFP
                 : isSigned           ? SAMPLEFORMAT_INT
                                      : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, colourChannels(shape) == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_ZIPQUALITY, 2);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, static_cast<int>(std::max<std::size_t>(1, (1 << 18) / shape.rowBytes())));
    if (const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA; hasAlpha(shape))
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);

    // libtiff may change the row that it is given.
    std::vector<std::byte> row(shape.rowBytes());
    for (int y = 0; y < shape.height; ++y) {
        std::memcpy(row.data(), image.rowData(y), row.size());
        if (TIFFWriteScanline(tiff, row.data(), y) < 0)
            throw file.failure();
    }
    if (TIFFFlush(tiff) == 0 || file.hasFailed())
        throw file.failure();
}

} // namespace umatscope
