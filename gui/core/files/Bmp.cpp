#include "gui/core/files/Bmp.h"

#include "engine/base/Memory.h"
#include "engine/files/Endian.h"
#include "engine/files/Palette.h"

#include <QBuffer>
#include <QImageReader>

#include <QtEndian>
#include <bit>

namespace umatscope {
namespace {

enum class Compression : std::uint8_t { None, Rle8, Rle4, BitFields };

using ChannelBits = std::array<int, 4>;

/// Run-length data has no fixed size, so only a walk to its last row shows that it is whole.
void requireWholeRuns(Input& input, std::uint64_t height, bool fourBits) {
    for (std::uint64_t row = 0; row < height;) {
        std::array<std::uint8_t, 256> bytes{};
        input.readExactly(bytes.data(), 2);
        const int escape = bytes[0] == 0 ? bytes[1] : -1;
        if (escape == 1)
            return;
        if (escape == 2)
            input.readExactly(bytes.data(), 2);
        if (escape > 2)
            input.readExactly(bytes.data(), ((fourBits ? (escape + 1) / 2 : escape) + 1) / 2 * 2);
        row += escape == 0 ? 1 : escape == 2 ? bytes[1] : 0;
    }
}

/// Qt accepts a file that is cut short, and drops the low bits of wide samples.
/// Returns the bits of red, green, blue and alpha.
ChannelBits checkHeader(Input& input) {
    const std::string header = input.peek(70);
    const bool isOs2 = numberAt<quint32>(header, 14) == 12;
    if (header.size() < (isOs2 ? 26 : 54))
        throw Input::cutShort();
    const std::uint64_t width = isOs2 ? numberAt<quint16>(header, 18) : numberAt<quint32>(header, 18);
    const std::uint64_t height =
        std::abs(isOs2 ? std::int64_t{numberAt<quint16>(header, 20)} : numberAt<qint32>(header, 22));
    const std::uint64_t bits = numberAt<quint16>(header, isOs2 ? 24 : 28);
    const quint32 code = isOs2 ? 0 : numberAt<quint32>(header, 30);
    if (code > static_cast<quint32>(Compression::BitFields))
        throw unsupportedForm("BMP compression " + std::to_string(code));
    checkedShape(width, height, bits <= 8 ? 1 : 4, Depth::U8);
    if (width * height > 16384 * 16384)
        throw unsupportedForm("a BMP of more than 2^28 pixels. Save it as PNG or TIFF");

    const auto compression = static_cast<Compression>(code);
    const auto maskBits = [&](int offset) { return std::popcount(numberAt<quint32>(header, offset)); };
    ChannelBits channelBits = bits == 16 ? ChannelBits{5, 5, 5, 8} : ChannelBits{8, 8, 8, 8};
    if (compression == Compression::BitFields)
        channelBits = {maskBits(54), maskBits(58), maskBits(62),
                       numberAt<quint32>(header, 14) >= 56 ? maskBits(66) : 8};
    if (std::ranges::max(channelBits) > 8)
        throw unsupportedForm("a BMP with more than 8 bits a sample");
    const quint32 pixelsAt = numberAt<quint32>(header, 10);
    if (pixelsAt > input.remaining())
        throw Input::cutShort();
    input.seek(pixelsAt);
    if (compression == Compression::Rle8 || compression == Compression::Rle4)
        requireWholeRuns(input, height, compression == Compression::Rle4);
    else if ((width * bits + 31) / 32 * 4 * height > input.remaining())
        throw Input::cutShort();
    input.seek(0);
    return channelBits;
}

/// Qt shifts narrow samples up, which leaves white at 248. This spreads them over 0 to 255.
void spreadNarrowSamples(Image& image, const ChannelBits& bits) {
    for (int channel = 0; channel < image.channels(); ++channel) {
        const int highest = (1 << bits.at(channel)) - 1;
        for (int y = 0; highest > 0 && highest < 255 && y < image.height(); ++y) {
            const auto row = image.row<std::uint8_t>(y);
            for (std::size_t at = channel; at < row.size(); at += image.channels())
                row[at] =
                    static_cast<std::uint8_t>(((row[at] >> (8 - bits.at(channel))) * 255 + highest / 2) / highest);
        }
    }
}

/// Qt knows the header of version 4, but not the two shorter ones that end with its colour masks.
void padHeader(QByteArray& file) {
    constexpr quint32 version4 = 108;
    const std::string_view bytes(file.constData(), file.size());
    const auto headerBytes = numberAt<quint32>(bytes, 14);
    const auto pixelsAt = numberAt<quint32>(bytes, 10);
    if (headerBytes != 52 && headerBytes != 56)
        return;
    file.insert(14 + headerBytes, version4 - headerBytes, 0);
    qToLittleEndian(version4, file.data() + 14);
    qToLittleEndian(pixelsAt + version4 - headerBytes, file.data() + 10);
}

/// Unless the header counts the colours, Qt reads as many as the depth allows, even from the pixels.
void padPalette(QByteArray& file) {
    const std::string_view bytes(file.constData(), file.size());
    const qsizetype headerBytes = numberAt<quint32>(bytes, 14);
    const bool isOs2 = headerBytes == 12;
    const int bits = numberAt<quint16>(bytes, isOs2 ? 24 : 28);
    const qsizetype pixelsAt = numberAt<quint32>(bytes, 10);
    if (bits > 8 || pixelsAt < 14 + headerBytes)
        return;
    const quint32 counted = isOs2 ? 0 : numberAt<quint32>(bytes, 46);
    const qsizetype paletteEnd =
        14 + headerBytes + qsizetype{isOs2 ? 3 : 4} * (counted > 0 ? std::min(counted, 256U) : 1U << bits);
    if (pixelsAt >= paletteEnd)
        return;
    file.insert(pixelsAt, paletteEnd - pixelsAt, 0);
    qToLittleEndian(static_cast<quint32>(paletteEnd), file.data() + 10);
}

Metadata metadataOf(std::string_view header) {
    const auto dpi = [&](int offset) { return std::round(numberAt<qint32>(header, offset) / inchesPerMetre); };
    return {numberAt<quint32>(header, 14) == 12 ? std::nullopt : Resolution::of(dpi(38), dpi(42))};
}

/// The pixels of an 8-bit format, kept alive by the result.
Image share(QImage image, int channels) {
    if (image.isNull())
        throw std::bad_alloc();
    const auto owner = std::make_shared<QImage>(std::move(image));
    return {{owner->width(), owner->height(), channels, Depth::U8},
            {owner, reinterpret_cast<std::byte*>(owner->bits())},
            static_cast<std::size_t>(owner->bytesPerLine())};
}

} // namespace

Decoded readBmp(Input& input) {
    const ChannelBits bits = checkHeader(input);
    const Metadata metadata = metadataOf(input.peek(46));
    QImageReader::setAllocationLimit(0);
    QBuffer bytes;
    requireMemory(input.size());
    bytes.buffer().resize(static_cast<qsizetype>(input.size()));
    input.readExactly(bytes.buffer().data(), input.size());
    padHeader(bytes.buffer());
    padPalette(bytes.buffer());
    QImageReader reader(&bytes, "bmp");
    QImage image = reader.read();
    if (image.isNull())
        throw damagedFile("its header or palette is invalid");
    if (image.colorCount() == 0) {
        const bool alpha = image.hasAlphaChannel();
        Image colours = share(std::move(image).convertToFormat(alpha ? QImage::Format_RGBA8888 : QImage::Format_RGB888),
                              alpha ? 4 : 3);
        spreadNarrowSamples(colours, bits);
        return {.image = colours, .metadata = metadata};
    }
    image.convertTo(QImage::Format_Indexed8);
    Palette palette;
    for (const QRgb colour : image.colorTable()) {
        const QColor c(colour);
        palette.colours.push_back({static_cast<std::uint16_t>(c.red()), static_cast<std::uint16_t>(c.green()),
                                   static_cast<std::uint16_t>(c.blue())});
    }
    return {.image = applyPalette(share(std::move(image), 1), palette), .metadata = metadata};
}

} // namespace umatscope
