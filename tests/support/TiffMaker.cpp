#include "tests/support/TiffMaker.h"

#include <tiffio.h>

#include <cstring>
#include <memory>
#include <stdexcept>

namespace umatscope::test {
namespace {

constexpr int tileSide = 16;
constexpr int stripRows = 8;

void describe(TIFF* tiff, const TiffPage& page) {
    const QList<std::pair<int, int>> fields{
        {TIFFTAG_IMAGEWIDTH, page.width},
        {TIFFTAG_IMAGELENGTH, page.height},
        {TIFFTAG_SAMPLESPERPIXEL, page.samples},
        {TIFFTAG_BITSPERSAMPLE, page.bits},
        {TIFFTAG_SAMPLEFORMAT, page.sampleFormat},
        {TIFFTAG_PHOTOMETRIC, page.photometric},
        {TIFFTAG_COMPRESSION, page.compression},
        {TIFFTAG_ORIENTATION, page.orientation},
        {TIFFTAG_SUBFILETYPE, page.subfileType},
        {TIFFTAG_PLANARCONFIG, page.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG}};
    for (const auto& [tag, value] : fields)
        TIFFSetField(tiff, tag, value);
    TIFFSetField(tiff, page.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, page.tiled ? tileSide : stripRows);
    if (page.tiled)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, tileSide);
    if (page.predictor != PREDICTOR_NONE)
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, page.predictor);
    if (page.photometric == PHOTOMETRIC_YCBCR) {
        TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    if (!page.extraSamples.isEmpty())
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(page.extraSamples.size()), page.extraSamples.data());
    if (const qsizetype colours = page.palette.size() / 3; colours > 0)
        TIFFSetField(tiff, TIFFTAG_COLORMAP, &page.palette[0], &page.palette[colours], &page.palette[2 * colours]);
}

QByteArray packRow(const TiffPage& page, int left, int width, int y, int plane) {
    const int samples = page.planar ? 1 : page.samples;
    QByteArray row((width * samples * page.bits + 7) / 8, 0);
    for (int i = 0; i < width * samples; ++i) {
        const std::uint64_t value = page.stored(left + i / samples, y, plane + i % samples);
        if (page.bits % 8 == 0) {
            std::memcpy(row.data() + i * page.bits / 8, &value, page.bits / 8);
            continue;
        }
        for (int bit = 0, at = i * page.bits; bit < page.bits; ++bit, ++at)
            row[at / 8] = static_cast<char>(row[at / 8] | (value >> (page.bits - 1 - bit) & 1) << (7 - at % 8));
    }
    return row;
}

void writePlane(TIFF* tiff, const TiffPage& page, int plane) {
    const int width = page.tiled ? tileSide : page.width;
    const int height = page.tiled ? tileSide : stripRows;
    for (int top = 0; top < page.height; top += height) {
        for (int left = 0; left < page.width; left += width) {
            QByteArray chunk;
            for (int y = top; y < top + height && (page.tiled || y < page.height); ++y)
                chunk += packRow(page, left, width, y, plane);
            const auto index =
                page.tiled ? TIFFComputeTile(tiff, left, top, 0, plane) : TIFFComputeStrip(tiff, top, plane);
            if ((page.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, index, chunk.data(), chunk.size()) <
                0)
                throw std::runtime_error("libtiff cannot write this page");
        }
    }
}

} // namespace

void writeTestTiff(const QString& path, const QList<TiffPage>& pages, const char* mode) {
    const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(qUtf8Printable(path), mode), TIFFClose);
    for (const TiffPage& page : pages) {
        describe(tiff.get(), page);
        if (page.tags)
            page.tags(tiff.get());
        for (int plane = 0; plane < (page.planar ? page.samples : 1); ++plane)
            writePlane(tiff.get(), page, plane);
        TIFFWriteDirectory(tiff.get());
    }
}

} // namespace umatscope::test
