#include "engine/files/TiffPixels.h"

#include "engine/base/Memory.h"

#include <cstring>

namespace umatscope {
namespace {

/// Reads a page's strips or tiles. A strip counts as a tile that is as wide as the image.
class ChunkReader {
public:
    ChunkReader(TiffFile& file, const std::vector<TiffChannel>& channels, Image& image)
        : m_file(file), m_channels(channels), m_image(image), m_tiled(TIFFIsTiled(file.get()) != 0),
          m_planar(file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
          m_stride(m_planar ? 1 : file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
          m_width(m_tiled ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : image.width()),
          m_height(file.field<std::uint32_t>(m_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP)),
          m_rowBytes(m_tiled ? TIFFTileRowSize(file.get()) : TIFFScanlineSize(file.get())),
          m_bytes(m_tiled ? TIFFTileSize(file.get()) : TIFFStripSize(file.get())) {
        if (m_width == 0 || m_height == 0 || m_rowBytes == 0 || m_bytes == 0)
            throw damagedFile("its strips or tiles have no size");
        m_buffer = allocatePages(m_bytes);
    }

    bool readAll(const Input& input) {
        bool complete = true;
        for (std::size_t plane = 0; plane < (m_planar ? m_channels.size() : 1); ++plane) {
            for (std::int64_t y = 0; y < m_image.height(); y += m_height) {
                for (std::int64_t x = 0; x < m_image.width(); x += m_width) {
                    input.throwIfStopped();
                    const Rect area{static_cast<int>(x), static_cast<int>(y),
                                    static_cast<int>(std::min(m_width, m_image.width() - x)),
                                    static_cast<int>(std::min(m_height, m_image.height() - y))};
                    if (decode(area, m_planar ? m_channels[plane].sample : 0))
                        place(area, plane);
                    else
                        complete = false;
                }
            }
        }
        return complete;
    }

private:
    bool decode(const Rect& area, std::uint16_t sample) {
        TIFF* tiff = m_file.get();
        const std::uint32_t index =
            m_tiled ? TIFFComputeTile(tiff, area.x, area.y, 0, sample) : TIFFComputeStrip(tiff, area.y, sample);
        if (TIFFGetStrileOffset(tiff, index) == 0 && TIFFGetStrileByteCount(tiff, index) == 0)
            return false;
        const auto read = m_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
        const tmsize_t bytes = read(tiff, index, m_buffer.get(), -1);
        if (m_file.hasFailed() || bytes < static_cast<tmsize_t>(m_rowBytes * area.height))
            throw m_file.failure();
        return true;
    }

    void place(const Rect& area, std::size_t plane) {
        const Shape& shape = m_image.shape();
        const std::size_t width = area.width;
        const bool verbatim = m_stride == m_channels.size() && m_channels.front().coding.isVerbatim() &&
                              width * shape.pixelBytes() <= m_rowBytes;
        for (int y = 0; y < area.height; ++y) {
            const std::span<const std::byte> row(m_buffer.get() + y * m_rowBytes, m_rowBytes);
            std::byte* out = m_image.rowData(area.y + y) + area.x * shape.pixelBytes();
            if (verbatim) {
                std::memcpy(out, row.data(), width * shape.pixelBytes());
                continue;
            }
            for (std::size_t c = plane; c < (m_planar ? plane + 1 : m_channels.size()); ++c) {
                const SampleRun run{m_planar ? 0U : m_channels[c].sample, m_stride, width};
                unpackSamples(m_channels[c].coding, row, run, out + c * sampleBytes(shape.depth), shape.channels);
            }
        }
    }

    TiffFile& m_file;
    const std::vector<TiffChannel>& m_channels;
    Image& m_image;
    bool m_tiled;
    bool m_planar;
    /// Stored samples from one pixel to the next.
    std::size_t m_stride;
    std::int64_t m_width;
    std::int64_t m_height;
    std::size_t m_rowBytes;
    std::size_t m_bytes;
    std::shared_ptr<std::byte> m_buffer;
};

} // namespace

bool readTiffPixels(TiffFile& file, const Input& input, const std::vector<TiffChannel>& channels, Image& image) {
    return ChunkReader(file, channels, image).readAll(input);
}

void readTiffAsRgb(TiffFile& file, Image& image) {
    std::array<char, 1024> reason{};
    if (TIFFRGBAImageOK(file.get(), reason.data()) == 0)
        throw unsupportedForm(reason.data());
    const auto memory = allocatePages(image.shape().pixels() * sizeof(std::uint32_t));
    auto* packed = reinterpret_cast<std::uint32_t*>(memory.get());
    // Asking for the file's own orientation gives the rows as they are stored.
    const int stored = file.field<std::uint16_t>(TIFFTAG_ORIENTATION);
    if (TIFFReadRGBAImageOriented(file.get(), image.width(), image.height(), packed, stored, 1) == 0 ||
        file.hasFailed())
        throw file.failure();
    for (int y = 0; y < image.height(); ++y) {
        std::uint8_t* out = image.row<std::uint8_t>(y).data();
        for (int x = 0; x < image.width(); ++x, ++packed) {
            for (const std::uint32_t level : {TIFFGetR(*packed), TIFFGetG(*packed), TIFFGetB(*packed)})
                *out++ = static_cast<std::uint8_t>(level);
        }
    }
}

} // namespace umatscope
