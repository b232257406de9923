#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/base/ScopeExit.h"
#include "engine/files/Endian.h"
#include "engine/files/png/Png.h"
#include <libdeflate.h>
#include <ostream>
#include <zlib.h>

namespace umatscope {

// libpng compresses on one core. Here each band of rows is deflated on its own, and the pieces join into one stream.
namespace {

using Bytes = std::vector<std::uint8_t>;
enum class Filter : std::uint8_t { None = 0, Up = 2 };

struct Piece {
    Bytes deflated;
    std::uint32_t checksum = 1;
    std::size_t length = 0;
};

Bytes bigEndian(std::initializer_list<std::uint32_t> numbers, std::initializer_list<std::uint8_t> rest = {}) {
    Bytes bytes;
    for (const std::uint32_t number : numbers) {
        for (const unsigned shift : {24U, 16U, 8U, 0U})
            bytes.push_back(static_cast<std::uint8_t>(number >> shift));
    }
    std::ranges::copy(rest, std::back_inserter(bytes));
    return bytes;
}

void writeChunk(std::ostream& output, std::string_view type, const Bytes& data) {
    const auto write = [&](const Bytes& bytes) {
        output.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    };
    const std::uint32_t ofType = libdeflate_crc32(0, type.data(), type.size());
    write(bigEndian({static_cast<std::uint32_t>(data.size())}));
    output << type;
    write(data);
    write(bigEndian({data.empty() ? ofType : libdeflate_crc32(ofType, data.data(), data.size())}));
}

std::size_t countRuns(std::span<const std::uint8_t> bytes) {
    std::size_t runs = 0;
    for (std::size_t i = 1; i < bytes.size(); ++i)
        runs += bytes[i] != bytes[i - 1] ? 1 : 0;
    return runs;
}

/// Masks are best left as they are, and anything else becomes differences to the row above.
Filter filterFor(const SavedPage& page, int y) {
    Bytes row(page.rowBytes());
    page.packRow(y, row.data());
    std::array<bool, 256> occurs{};
    for (const std::uint8_t byte : row)
        occurs[byte] = true;
    return page.isBilevel || (std::ranges::count(occurs, true) <= 2 &&
                              countRuns(row) <= row.size() / page.image.shape().pixelBytes())
               ? Filter::None
               : Filter::Up;
}

Bytes filteredRows(const SavedPage& page, int first, int end) {
    const std::size_t length = page.rowBytes();
    const auto pack = [&](int y, std::uint8_t* out) {
        page.packRow(y, out);
        for (std::size_t i = 0;
             page.image.depth() == Depth::U16 && std::endian::native == std::endian::little && i < length; i += 2)
            std::swap(out[i], out[i + 1]);
    };
    const Filter filter = filterFor(page, first + (end - first) / 2);
    Bytes rows((end - first) * (length + 1));
    Bytes above(length);
    if (first > 0)
        pack(first - 1, above.data());
    for (int y = first; y < end; ++y) {
        std::uint8_t* row = &rows[(y - first) * (length + 1)];
        *row++ = static_cast<std::uint8_t>(filter);
        pack(y, row);
        for (std::size_t i = 0; filter == Filter::Up && i < length; ++i)
            row[i] -= std::exchange(above[i], row[i]);
    }
    return rows;
}

Piece deflated(Bytes rows) {
    z_stream stream{};
    // Thresholded images are mostly runs, on which a search for other repeats gains little.
    if (deflateInit2(&stream, 1, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) != Z_OK)
        throw std::bad_alloc();
    const ScopeExit cleanUp([&] { deflateEnd(&stream); });
    Piece piece{{}, libdeflate_adler32(1, rows.data(), rows.size()), rows.size()};
    Bytes block(1 << 16);
    for (std::size_t done = 0; done < rows.size() || stream.avail_out == 0;) {
        stream.next_in = rows.data() + done;
        stream.avail_in = static_cast<uInt>(std::min<std::size_t>(rows.size() - done, INT_MAX));
        stream.next_out = block.data();
        stream.avail_out = static_cast<uInt>(block.size());
        deflate(&stream, Z_SYNC_FLUSH);
        done = stream.next_in - rows.data();
        piece.deflated.insert(piece.deflated.end(), block.data(), stream.next_out);
    }
    return piece;
}

} // namespace

void writePng(const SavedPage& page, std::ostream& output) {
    const Shape& shape = page.image.shape();
    constexpr std::array<std::uint8_t, 4> colourTypes{0, 4, 2, 6};
    const auto bits = static_cast<std::uint8_t>(page.isBilevel ? 1 : 8 * sampleBytes(shape.depth));
    output << "\x89PNG\r\n\x1a\n";
    writeChunk(output, "IHDR",
               bigEndian({static_cast<std::uint32_t>(shape.width), static_cast<std::uint32_t>(shape.height)},
                         {bits, colourTypes.at(shape.channels - 1), 0, 0, 0}));
    if (const std::optional<Resolution>& dpi = page.metadata.resolution) {
        const auto perMetre = [](double perInch) {
            return static_cast<std::uint32_t>(saturate<std::int32_t>(perInch * inchesPerMetre));
        };
        writeChunk(output, "pHYs", bigEndian({perMetre(dpi->x), perMetre(dpi->y)}, {1}));
    }

    const std::size_t bandRows = divideUp(1 << 19, page.rowBytes());
    uLong checksum = 1;
    writeChunk(output, "IDAT", {0x78, 0x01});
    makeInOrder(
        divideUp(shape.height, bandRows),
        [&](std::size_t band) {
            return deflated(filteredRows(page, static_cast<int>(band * bandRows),
                                         static_cast<int>(std::min<std::size_t>(shape.height, (band + 1) * bandRows))));
        },
        [&](std::size_t, const Piece& piece) {
            checksum = adler32_combine(checksum, piece.checksum, static_cast<z_off_t>(piece.length));
            writeChunk(output, "IDAT", piece.deflated);
            if (!output)
                throw Error("a write failed");
        });
    // An empty last block ends the stream.
    writeChunk(output, "IDAT", {0x03, 0x00});
    writeChunk(output, "IDAT", bigEndian({static_cast<std::uint32_t>(checksum)}));
    writeChunk(output, "IEND", {});
}

} // namespace umatscope
