#include "engine/files/pnm/Pnm.h"

#include "engine/files/Endian.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace umatscope {
namespace {

bool isSpace(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/// Reads the text of a header or of plain samples, where a comment counts as the line end that closes it.
class Scanner {
public:
    static constexpr int end = EOF;

    explicit Scanner(Input& input) : m_input(input) {}

    /// The next character that is not white space.
    int visible() {
        while (isSpace(next())) {
        }
        return m_last;
    }

    /// Also consumes the one white space character after the number.
    std::uint64_t number() {
        if (visible() == end)
            throw Input::cutShort();
        std::uint64_t value = 0;
        for (; m_last != end && !isSpace(m_last); next()) {
            if (m_last < '0' || m_last > '9')
                throw damagedFile("something other than a whole number stands where one belongs");
            if (value > 1ULL << 56)
                throw damagedFile("a number has too many digits");
            value = value * 10 + (m_last - '0');
        }
        return value;
    }

    int last() const { return m_last; }

private:
    int next() {
        m_last = m_input.nextByte();
        if (m_last == '#') {
            while (m_last != end && m_last != '\n' && m_last != '\r')
                m_last = m_input.nextByte();
        }
        return m_last;
    }

    Input& m_input;
    int m_last = end;
};

void requireWithin(std::uint64_t sample, std::uint64_t maximum) {
    if (sample > maximum)
        throw damagedFile(fmt::format("a sample of {} exceeds the header's maximum of {}", sample, maximum));
}

/// In a PBM, 1 is black.
void readPlainBits(Scanner& scanner, std::span<std::uint8_t> row) {
    for (std::uint8_t& sample : row) {
        const int digit = scanner.visible();
        if (digit != '0' && digit != '1')
            throw digit == Scanner::end ? Input::cutShort() : damagedFile("a pixel is neither 0 nor 1");
        sample = digit == '0' ? 255 : 0;
    }
}

void readRawBits(Input& input, std::span<std::uint8_t> row) {
    std::vector<std::uint8_t> packed((row.size() + 7) / 8);
    input.readExactly(packed.data(), packed.size());
    for (std::size_t x = 0; x < row.size(); ++x)
        row[x] = (packed[x / 8] & (0x80 >> (x % 8))) == 0 ? 255 : 0;
}

template <class T>
void readSamples(Input& input, Scanner& scanner, bool plain, std::uint64_t maximum, std::span<T> row) {
    if (plain) {
        for (T& sample : row) {
            const std::uint64_t value = scanner.number();
            requireWithin(value, maximum);
            sample = static_cast<T>(value);
        }
        return;
    }
    input.readExactly(row.data(), row.size_bytes());
    swapBigEndian(row);
    if (maximum < std::numeric_limits<T>::max())
        requireWithin(std::ranges::max(row), maximum);
}

} // namespace

Decoded readPnm(Input& input) {
    std::array<char, 2> magic{};
    input.readExactly(magic.data(), magic.size());
    const int kind = magic[1] - '0';
    const bool plain = kind <= 3;
    const bool bilevel = kind == 1 || kind == 4;

    Scanner scanner(input);
    const std::uint64_t width = scanner.number();
    const std::uint64_t height = scanner.number();
    const std::uint64_t maximum = bilevel ? 1 : scanner.number();
    if (maximum < 1 || maximum > 65535)
        throw damagedFile(fmt::format("the maximum must be 1 to 65535, not {}", maximum));
    const Shape shape = checkedShape(width, height, kind % 3 == 0 ? 3 : 1, maximum > 255 ? Depth::U16 : Depth::U8);

    const std::uint64_t rawBytes = bilevel ? (width + 7) / 8 * height : shape.bytes();
    if (input.remaining() < (plain ? shape.samples() : rawBytes))
        throw Input::cutShort();
    // A header that was written on Windows ends in two characters. The spare byte tells that from a sample of 10.
    if (!plain && scanner.last() == '\r' && input.remaining() > rawBytes && input.peek(1) == "\n")
        input.nextByte();

    Decoded decoded{Image(shape)};
    for (int y = 0; y < shape.height; ++y) {
        input.throwIfStopped();
        if (bilevel && plain)
            readPlainBits(scanner, decoded.image.row<std::uint8_t>(y));
        else if (bilevel)
            readRawBits(input, decoded.image.row<std::uint8_t>(y));
        else if (shape.depth == Depth::U8)
            readSamples(input, scanner, plain, maximum, decoded.image.row<std::uint8_t>(y));
        else
            readSamples(input, scanner, plain, maximum, decoded.image.row<std::uint16_t>(y));
    }
    // Editors often leave out the last line end, but so does a cut within the last number.
    const double lastSample = decoded.image.at(shape.width - 1, shape.height - 1, shape.channels - 1);
    if (plain && !bilevel && scanner.last() == Scanner::end && 10 * lastSample <= static_cast<double>(maximum))
        decoded.notices.emplace_back("The file ends without a line end, so its last sample may have lost digits.");
    if (scanner.visible() != Scanner::end)
        decoded.notices.emplace_back("The file holds more data than its header describes, and the rest is ignored.");
    return decoded;
}

void writePnm(const SavedPage& page, std::ostream& output) {
    const Image& image = page.image;
    output << fmt::format("P{}\n{} {}\n",
                          page.isBilevel          ? 4
                          : image.channels() == 1 ? 5
                                                  : 6,
                          image.width(), image.height());
    if (!page.isBilevel)
        output << fmt::format("{}\n", limits(image.depth()).highest);
    const std::size_t rowBytes = page.rowBytes();
    std::vector<std::uint16_t> row((rowBytes + 1) / 2);
    for (int y = 0; output && y < image.height(); ++y) {
        page.packRow(y, reinterpret_cast<std::uint8_t*>(row.data()), false);
        if (image.depth() == Depth::U16)
            swapBigEndian(std::span(row));
        output.write(reinterpret_cast<const char*>(row.data()), static_cast<std::streamsize>(rowBytes));
    }
}

} // namespace umatscope
