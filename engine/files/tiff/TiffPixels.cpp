#include "engine/files/tiff/TiffPixels.h"

#include "engine/base/Memory.h"

#include "engine/base/Parallel.h"
#include "engine/files/jpeg2000/Jpeg2000.h"
#include <cstring>
#include <list>
#include <sstream>

namespace umatscope {
namespace {

constexpr int aperioYcc = 33003;
constexpr int vipsJpeg2000 = 33004;
constexpr int aperioRgb = 33005;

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
        // libtiff counts YCbCr's subsampled colours, which a code stream gives in full.
        if (holdsJpeg2000(file) && m_height > 0) {
            m_rowBytes = m_width * m_stride * sampleBytes(image.depth());
            m_bytes = m_rowBytes * std::min<std::int64_t>(m_height, image.height());
        }
        if (m_width == 0 || m_height == 0 || m_rowBytes == 0 || m_bytes == 0)
            throw damagedFile("its strips or tiles have no size");
        m_buffer = allocatePages(m_bytes);
    }

    std::size_t count() const { return across() * down() * (m_planar ? m_channels.size() : 1); }

    Rect areaOf(std::size_t chunk) const {
        const auto x = static_cast<std::int64_t>(chunk % across()) * m_width;
        const auto y = static_cast<std::int64_t>(chunk / across() % down()) * m_height;
        return {static_cast<int>(x), static_cast<int>(y), static_cast<int>(std::min(m_width, m_image.width() - x)),
                static_cast<int>(std::min(m_height, m_image.height() - y))};
    }

    /// Where the page starts, if the file holds it as the image does: whole rows without compression, one behind the
    /// other.
    std::optional<std::uint64_t> plainStart() const {
        TIFF* tiff = m_file.get();
        if (m_tiled || !isVerbatim() || m_rowBytes != m_image.shape().rowBytes() ||
            (m_planar && m_channels.front().sample != 0) ||
            m_file.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE ||
            m_file.field<std::uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB)
            return std::nullopt;
        const std::uint64_t start = TIFFGetStrileOffset(tiff, 0);
        for (std::uint32_t strip = 0; strip < count(); ++strip) {
            const Rect area = areaOf(strip);
            if (TIFFGetStrileOffset(tiff, strip) != start + area.y * m_rowBytes ||
                TIFFGetStrileByteCount(tiff, strip) < area.height * m_rowBytes)
                return std::nullopt;
        }
        return start;
    }

    /// False if the file leaves it out.
    bool read(std::size_t chunk) {
        const std::size_t plane = chunk / across() / down();
        const bool isStored = decode(areaOf(chunk), m_planar ? m_channels[plane].sample : 0);
        if (isStored)
            place(areaOf(chunk), plane);
        return isStored;
    }

private:
    bool isVerbatim() const { return m_stride == m_channels.size() && m_channels.front().coding.isVerbatim(); }
    std::size_t across() const { return divideUp(m_image.width(), m_width); }
    std::size_t down() const { return divideUp(m_image.height(), m_height); }

    bool decode(const Rect& area, std::uint16_t sample) {
        TIFF* tiff = m_file.get();
        const std::uint32_t index =
            m_tiled ? TIFFComputeTile(tiff, area.x, area.y, 0, sample) : TIFFComputeStrip(tiff, area.y, sample);
        if (TIFFGetStrileOffset(tiff, index) == 0 && TIFFGetStrileByteCount(tiff, index) == 0)
            return false;
        if (holdsJpeg2000(m_file)) {
            decodeJpeg2000(index, area);
            return true;
        }
        // A fax whose damage has swallowed the ends of lines runs out early, and its last rows stay blank.
        const bool isFax = m_file.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_CCITTFAX3;
        if (isFax)
            std::memset(m_buffer.get(), 0, m_bytes);
        const auto read = m_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
        const bool isWhole = read(tiff, index, m_buffer.get(), -1) >= static_cast<tmsize_t>(m_rowBytes * area.height);
        if (m_file.hasFailed() || !(isWhole || (isFax && m_file.hadBadLines())))
            throw m_file.failure();
        return true;
    }

    /// libtiff has no codec for it. Each chunk is a code stream of its own.
    void decodeJpeg2000(std::uint32_t index, const Rect& area) {
        std::string bytes(TIFFGetStrileByteCount(m_file.get(), index), 0);
        if ((m_tiled ? TIFFReadRawTile : TIFFReadRawStrip)(m_file.get(), index, bytes.data(), std::ssize(bytes)) < 0)
            throw m_file.failure();
        std::stringbuf stream(std::move(bytes));
        Input input(stream);
        const auto compression = m_file.field<std::uint16_t>(TIFFTAG_COMPRESSION);
        // libvips stores YCbCr too, although its tags say RGB.
        const bool isYcc = compression == aperioYcc || (compression == vipsJpeg2000 && m_stride == 3) ||
                           m_file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR;
        const Image chunk = readJpeg2000(input, {.isYcc = isYcc, .usesAllCores = false}).image;
        const std::size_t pixelBytes = chunk.shape().pixelBytes();
        if (chunk.width() < area.width || chunk.height() < area.height ||
            static_cast<std::size_t>(chunk.channels()) != m_stride ||
            sampleBytes(chunk.depth()) != sampleBytes(m_image.depth()) ||
            8 * sampleBytes(chunk.depth()) != m_file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE))
            throw damagedFile("a JPEG 2000 tile is not what its tags say");
        for (int y = 0; y < area.height; ++y)
            std::memcpy(m_buffer.get() + y * m_rowBytes, chunk.rowData(y), area.width * pixelBytes);
    }

    void place(const Rect& area, std::size_t plane) {
        const Shape& shape = m_image.shape();
        const std::size_t width = area.width;
        const bool verbatim = isVerbatim() && width * shape.pixelBytes() <= m_rowBytes;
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

/// A thread's own libtiff handle on the page.
struct Worker {
    explicit Worker(Input fork) : input(std::move(fork)) {}

    Input input;
    std::optional<TiffFile> file;
    std::optional<ChunkReader> reader;
};

void swapBytes(std::byte* samples, Depth depth, std::size_t count) {
    const auto length = static_cast<tmsize_t>(count);
    if (sampleBytes(depth) == 2)
        TIFFSwabArrayOfShort(reinterpret_cast<std::uint16_t*>(samples), length);
    else if (sampleBytes(depth) == 4)
        TIFFSwabArrayOfLong(reinterpret_cast<std::uint32_t*>(samples), length);
    else if (sampleBytes(depth) == 8)
        TIFFSwabArrayOfLong8(reinterpret_cast<std::uint64_t*>(samples), length);
}

/// libtiff would read such a page in pieces of 8 KiB, and each would have to be copied once more.
void readPlainRows(Input& input, std::uint64_t start, bool isSwapped, Image& image) {
    const Input shared = input.fork();
    const std::size_t rowBytes = image.shape().rowBytes();
    inBands(image.height(), rowBytes, [&](int first, int end) {
        input.throwIfStopped();
        Input band = shared;
        std::byte* rows = image.rowData(first);
        band.seek(start + first * rowBytes);
        band.readExactly(rows, (end - first) * rowBytes);
        if (isSwapped)
            swapBytes(rows, image.depth(), (end - first) * image.shape().rowSamples());
        // Padded rows move to their places while they are still in the cache.
        for (int y = end - 1; y > first && image.step() != rowBytes; --y)
            std::memmove(image.rowData(y), rows + (y - first) * rowBytes, rowBytes);
    });
}

void fill(Image area, double value) {
    visitDepth(area.depth(), [&]<class T>(T) {
        const T sample = std::is_integral_v<T> && std::isnan(value) ? T{} : saturate<T>(value);
        for (int y = 0; y < area.height(); ++y)
            std::ranges::fill(area.row<T>(y), sample);
    });
}

void markSparse(const std::vector<Rect>& areas, Decoded& decoded) {
    if (areas.empty())
        return;
    decoded.unlikeOpenCv = "a sparse TIFF";
    for (const Rect& area : areas)
        fill(decoded.image.view(area), decoded.metadata.noData.value_or(0));
    if (!decoded.metadata.noData) {
        decoded.notices.emplace_back(
            "The file is sparse and has no no-data value, so the parts that it leaves out are 0.");
        return;
    }
    decoded.missing = Image({decoded.image.width(), decoded.image.height()});
    for (const Rect& area : areas)
        fill(decoded.missing.view(area), 255);
    decoded.notices.emplace_back("The file is sparse, and the parts that it leaves out are no-data.");
}

} // namespace

bool holdsJpeg2000(const TiffFile& file) {
    constexpr std::array codes{aperioYcc, vipsJpeg2000, aperioRgb, COMPRESSION_JP2000};
    return std::ranges::count(codes, file.field<std::uint16_t>(TIFFTAG_COMPRESSION)) > 0;
}

void readTiffPixels(TiffFile& file, Input& input, const TiffPlace& place, const std::vector<TiffChannel>& channels,
                    Decoded& decoded) {
    constexpr std::size_t bytesWorthATurn = 1 << 20;
    ChunkReader first(file, channels, decoded.image);
    if (const std::optional<std::uint64_t> start = first.plainStart()) {
        readPlainRows(input, *start + place.shift, TIFFIsByteSwapped(file.get()) != 0, decoded.image);
        return;
    }
    const std::size_t turns = std::min(first.count(), divideUp(decoded.image.shape().bytes(), bytesWorthATurn));
    std::list<Worker> others;
    while (others.size() + 1 < std::min(turns, coreCount()))
        others.emplace_back(input.fork());

    std::mutex mutex;
    std::vector<Rect> missing;
    inParallel(turns, [&](std::size_t turn, std::size_t worker) {
        Worker* own = worker == 0 ? nullptr : &*std::next(others.begin(), static_cast<std::ptrdiff_t>(worker) - 1);
        if (own != nullptr && !own->reader) {
            own->file.emplace(own->input, place.directory).shiftBy(place.shift);
            own->reader.emplace(*own->file, channels, decoded.image);
        }
        for (std::size_t chunk = turn * first.count() / turns; chunk < (turn + 1) * first.count() / turns; ++chunk) {
            input.throwIfStopped();
            if (!(own != nullptr ? *own->reader : first).read(chunk)) {
                const std::scoped_lock lock(mutex);
                missing.push_back(first.areaOf(chunk));
            }
        }
    });
    markSparse(missing, decoded);
    if (file.hadBadLines() ||
        std::ranges::any_of(others, [](const Worker& own) { return own.file && own.file->hadBadLines(); }))
        decoded.notices.emplace_back("The fax has bad lines, whose pixels can be wrong.");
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
