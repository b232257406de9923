#include "engine/files/Palette.h"

#include "engine/files/Decoded.h"
#include "engine/files/Input.h"

namespace umatscope {
namespace {

template <class Index, class Sample>
void lookUp(const Image& indices, const Palette& palette, int colours, Image& result) {
    for (int y = 0; y < indices.height(); ++y) {
        const auto row = indices.row<Index>(y);
        Sample* to = result.row<Sample>(y).data();
        for (std::size_t at = 0; at < row.size(); at += indices.channels()) {
            if (row[at] >= palette.colours.size())
                throw damagedFile("a pixel names a colour beyond the palette");
            const auto& colour = palette.colours[row[at]];
            to = std::copy_n(colour.begin(), colours, to);
            if (palette.hasAlpha)
                *to++ = static_cast<Sample>(colour[3]);
        }
    }
}

template <class Index>
void lookUpAtDepth(const Image& indices, const Palette& palette, int colours, Image& result) {
    if (palette.depth == Depth::U8)
        lookUp<Index, std::uint8_t>(indices, palette, colours, result);
    else
        lookUp<Index, std::uint16_t>(indices, palette, colours, result);
}

} // namespace

Image applyPalette(const Image& indices, const Palette& palette) {
    const bool grey = std::ranges::all_of(palette.colours, [](const auto& c) { return c[0] == c[1] && c[1] == c[2]; });
    const int colours = grey ? 1 : 3;
    Image result(checkedShape(indices.width(), indices.height(), colours + (palette.hasAlpha ? 1 : 0), palette.depth));
    if (indices.depth() == Depth::U8)
        lookUpAtDepth<std::uint8_t>(indices, palette, colours, result);
    else
        lookUpAtDepth<std::uint16_t>(indices, palette, colours, result);
    return result;
}

} // namespace umatscope
