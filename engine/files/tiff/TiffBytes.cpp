#include "engine/files/tiff/TiffBytes.h"

#include "engine/files/Endian.h"
#include "engine/files/Input.h"

#include <fmt/format.h>
#include <regex>
#include <tiffio.h>

namespace umatscope {
namespace {

/// Finds the places of directories and tags, in TIFF and BigTIFF of either byte order.
class TiffLayout {
public:
    explicit TiffLayout(Input& input)
        : m_input(input), m_order(bytesAt(0, 1) == "M" ? std::endian::big : std::endian::little),
          m_word(wholeAt(2, 2) == TIFF_VERSION_BIG ? 8 : 4) {}

    std::size_t linkBytes() const { return m_word; }
    /// The place of the link that leads on from so many pages. The header has the first.
    std::uint64_t linkAfter(int pages) {
        std::uint64_t link = m_word;
        for (int page = 0; page < pages; ++page)
            link = entriesOf(wholeAt(link, m_word)).second;
        return link;
    }

    /// The place and the count of the values of a tag in the first directory, if they are too long for their entry.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> find(int tag) {
        for (auto [entry, end] = entriesOf(wholeAt(m_word, m_word)); entry < std::min(end, m_input.size());
             entry += entryBytes()) {
            if (std::cmp_equal(wholeAt(entry, 2), tag))
                return std::pair(wholeAt(entry + 4 + m_word, m_word), wholeAt(entry + 4, m_word));
        }
        return std::nullopt;
    }

    std::string bytesAt(std::uint64_t place, std::size_t count) {
        m_input.seek(place);
        return m_input.peek(count);
    }

private:
    std::size_t entryBytes() const { return 4 + 2 * m_word; }

    std::uint64_t wholeAt(std::uint64_t place, std::size_t size) {
        const std::string bytes = bytesAt(place, size);
        return size == 2   ? numberAt<std::uint16_t>(bytes, 0, m_order)
               : size == 4 ? numberAt<std::uint32_t>(bytes, 0, m_order)
                           : numberAt<std::uint64_t>(bytes, 0, m_order);
    }

    std::pair<std::uint64_t, std::uint64_t> entriesOf(std::uint64_t directory) {
        const std::size_t countBytes = m_word == 8 ? 8 : 2;
        const std::uint64_t count = std::min<std::uint64_t>(wholeAt(directory, countBytes), UINT16_MAX);
        return {directory + countBytes, directory + countBytes + count * entryBytes()};
    }

    Input& m_input;
    std::endian m_order;
    std::size_t m_word;
};

} // namespace

bool hasTiffTag(Input& input, int tag) {
    return TiffLayout(input).find(tag).has_value();
}

void endTiffAfter(std::iostream& file, int pages) {
    Input input(*file.rdbuf());
    TiffLayout layout(input);
    const std::uint64_t lastLink = layout.linkAfter(pages);
    if (const auto description = layout.find(TIFFTAG_IMAGEDESCRIPTION)) {
        const auto [place, count] = *description;
        std::string text = std::regex_replace(layout.bytesAt(place, count - 1), std::regex("\n(images|frames)=\\d+"),
                                              fmt::format("\n$1={}", pages));
        text.resize(count - 1, '\n');
        file.seekp(static_cast<std::streamoff>(place)) << text;
    }
    file.seekp(static_cast<std::streamoff>(lastLink)) << std::string(layout.linkBytes(), '\0');
}

} // namespace umatscope
