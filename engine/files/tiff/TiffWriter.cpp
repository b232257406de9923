#include "engine/files/tiff/TiffWriter.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/files/tiff/ImageJ.h"
#include "engine/files/tiff/TiffMetadata.h"
#include "engine/image/Channel.h"
#include <libdeflate.h>

namespace umatscope {

namespace {

using Bytes = std::vector<std::uint8_t>;

int compressionFor(const SavedPage& page) {
    if (!page.isBilevel)
        return COMPRESSION_ADOBE_DEFLATE;
    const Metadata& metadata = page.metadata;
    const bool isScan =
        metadata.place.empty() && !metadata.pixelSize && metadata.steps == StackSteps() && page.noDataMask.empty();
    return isScan ? COMPRESSION_CCITTFAX4 : COMPRESSION_NONE;
}

void describe(TIFF* tiff, const SavedPage& page, int compression) {
    const Shape& shape = page.image.shape();
    const bool isSigned = limits(shape.depth).lowest < 0;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, shape.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, shape.height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, shape.channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, page.isBilevel ? 1 : static_cast<int>(8 * sampleBytes(shape.depth)));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 isFloat(shape.depth) ? SAMPLEFORMAT_IEEEFP
                 : isSigned           ? SAMPLEFORMAT_INT
                                      : SAMPLEFORMAT_UINT);
    // Many readers of faxes take 0 for white, whatever the file says.
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 compression == COMPRESSION_CCITTFAX4 ? PHOTOMETRIC_MINISWHITE
                 : colourChannels(shape) == 3         ? PHOTOMETRIC_RGB
                                                      : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, compression);
    if (const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA; hasAlpha(shape))
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
}

Bytes packedStrip(const SavedPage& page, std::size_t first, std::size_t rows, bool setsWhite) {
    Bytes strip(std::min(rows, page.image.height() - first) * page.rowBytes());
    for (std::size_t row = 0; row * page.rowBytes() < strip.size(); ++row)
        page.packRow(static_cast<int>(first + row), &strip[row * page.rowBytes()], setsWhite);
    return strip;
}

Bytes deflatedStrip(const Bytes& strip) {
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(2), libdeflate_free_compressor);
    if (!compressor)
        throw std::bad_alloc();
    Bytes bytes(libdeflate_zlib_compress_bound(compressor.get(), strip.size()));
    bytes.resize(libdeflate_zlib_compress(compressor.get(), strip.data(), strip.size(), bytes.data(), bytes.size()));
    return bytes;
}

/// Ends the directory too.
void writeStrips(const TiffFile& file, const SavedPage& page, int compression, bool setsWhite) {
    const bool deflates = compression == COMPRESSION_ADOBE_DEFLATE;
    // Group 4 codes a row by the one above it, and some readers want a page in one strip.
    const std::size_t height = page.image.height();
    const std::size_t rows = deflates ? std::clamp<std::size_t>((1 << 18) / page.rowBytes(), 1, height) : height;
    TIFFSetField(file.get(), TIFFTAG_ROWSPERSTRIP, static_cast<int>(rows));
    makeInOrder(
        divideUp(height, rows),
        [&](std::size_t strip) {
            Bytes packed = packedStrip(page, strip * rows, rows, setsWhite);
            return deflates ? deflatedStrip(packed) : packed;
        },
        [&](std::size_t strip, Bytes& bytes) {
            if ((deflates ? TIFFWriteRawStrip : TIFFWriteEncodedStrip)(file.get(), strip, bytes.data(),
                                                                       std::ssize(bytes)) < 0)
                throw file.failure();
        });
    if (TIFFWriteDirectory(file.get()) == 0 || file.hasFailed())
        throw file.failure();
}

/// GDAL's mask, whose bits are set where there is data.
void writeMask(const TiffFile& file, const Image& noDataMask) {
    const SavedPage mask{noDataMask, {}, true};
    describe(file.get(), mask, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(file.get(), TIFFTAG_SUBFILETYPE, FILETYPE_MASK);
    TIFFSetField(file.get(), TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MASK);
    writeStrips(file, mask, COMPRESSION_ADOBE_DEFLATE, false);
}

} // namespace

TiffWriter::TiffWriter(std::ostream& output, const StackAxes& axes) : m_output(output), m_axes(axes) {}

TiffWriter::~TiffWriter() = default;

void TiffWriter::start(const SavedPage& first) {
    // Plain TIFF ends at 4 GiB, and data that does not compress grows a little.
    constexpr double plainLimit = 4e9;
    const double pages = 1.0 * m_axes.channels * m_axes.slices * m_axes.frames;
    m_file = std::make_unique<TiffFile>(m_output, pages * static_cast<double>(first.rowBytes() * first.image.height()) >
                                                      plainLimit);
    const std::optional<PixelSize> size = sizeForImageJ(first.metadata);
    if (const StackSteps& steps = first.metadata.steps;
        size || steps != StackSteps() || m_axes.channels > 1 || m_axes.frames > 1)
        TIFFSetField(
            m_file->get(), TIFFTAG_IMAGEDESCRIPTION,
            ImageJDescription::textFor(m_axes, size, steps, compressionFor(first) != COMPRESSION_NONE).c_str());
}

void TiffWriter::add(const SavedPage& page) {
    if (!m_file)
        start(page);
    const int compression = compressionFor(page);
    describe(m_file->get(), page, compression);
    writeMetadata(*m_file, page.metadata);
    // Below the page, and not behind it, no reader takes the mask for a page. libtiff fills in the offset.
    if (const std::uint64_t offset = 0; !page.noDataMask.empty())
        TIFFSetField(m_file->get(), TIFFTAG_SUBIFD, 1, &offset);
    writeStrips(*m_file, page, compression, compression != COMPRESSION_CCITTFAX4);
    if (!page.noDataMask.empty())
        writeMask(*m_file, page.noDataMask);
}

} // namespace umatscope
