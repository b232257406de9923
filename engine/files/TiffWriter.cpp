#include "engine/files/TiffWriter.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/files/ImageJ.h"
#include "engine/files/TiffMetadata.h"
#include "engine/image/Channel.h"
#include <libdeflate.h>

namespace umatscope {

namespace {

using Bytes = std::vector<std::uint8_t>;

void describe(TIFF* tiff, const SavedPage& page, std::size_t stripRows) {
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
                 page.isBilevel               ? PHOTOMETRIC_MINISWHITE
                 : colourChannels(shape) == 3 ? PHOTOMETRIC_RGB
                                              : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, page.isBilevel ? COMPRESSION_CCITTFAX4 : COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, static_cast<int>(std::min<std::size_t>(stripRows, shape.height)));
    if (const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA; hasAlpha(shape))
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
}

Bytes packedStrip(const SavedPage& page, std::size_t first, std::size_t rows) {
    Bytes strip(std::min(rows, page.image.height() - first) * page.rowBytes());
    for (std::size_t row = 0; row * page.rowBytes() < strip.size(); ++row)
        page.packRow(static_cast<int>(first + row), &strip[row * page.rowBytes()], false);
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

} // namespace

TiffWriter::TiffWriter(std::ostream& output, const StackAxes& axes) : m_output(output), m_axes(axes) {}

TiffWriter::~TiffWriter() = default;

void TiffWriter::start(const SavedPage& first) {
    // Plain TIFF ends at 4 GiB, and data that does not compress grows a little.
    constexpr double plainLimit = 4e9;
    const double pages = 1.0 * m_axes.channels * m_axes.slices * m_axes.frames;
    m_file = std::make_unique<TiffFile>(m_output, pages * static_cast<double>(first.rowBytes() * first.image.height()) >
                                                      plainLimit);
    const bool hasSize = needsImageJ(first.metadata);
    if (hasSize || m_axes.channels > 1 || m_axes.frames > 1)
        TIFFSetField(m_file->get(), TIFFTAG_IMAGEDESCRIPTION,
                     ImageJDescription::textFor(m_axes, hasSize ? first.metadata.pixelSize : std::nullopt).c_str());
}

void TiffWriter::add(const SavedPage& page) {
    if (!m_file)
        start(page);
    TIFF* tiff = m_file->get();
    // Group 4 codes a row by the one above it, and some readers want a page in one strip.
    const std::size_t stripRows =
        page.isBilevel ? page.image.height() : std::max<std::size_t>(1, (1 << 18) / page.rowBytes());
    describe(tiff, page, stripRows);
    writeMetadata(*m_file, page.metadata);
    makeInOrder(
        divideUp(page.image.height(), stripRows),
        [&](std::size_t strip) {
            Bytes packed = packedStrip(page, strip * stripRows, stripRows);
            return page.isBilevel ? packed : deflatedStrip(packed);
        },
        [&](std::size_t strip, Bytes& bytes) {
            if ((page.isBilevel ? TIFFWriteEncodedStrip : TIFFWriteRawStrip)(tiff, strip, bytes.data(),
                                                                             std::ssize(bytes)) < 0)
                throw m_file->failure();
        });
    if (TIFFWriteDirectory(tiff) == 0 || m_file->hasFailed())
        throw m_file->failure();
}

} // namespace umatscope
