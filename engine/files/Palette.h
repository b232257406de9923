#pragma once

#include "engine/image/Image.h"

#include <vector>

namespace umatscope {

struct Palette {
    /// Red, green, blue and alpha, in the range of `depth`.
    std::vector<std::array<std::uint16_t, 4>> colours;
    Depth depth = Depth::U8;
    bool hasAlpha = false;
};

/// Replaces the indices in the first channel by their colours, or by one channel if the palette is all grey.
/// Throws if an index lies beyond the palette.
Image applyPalette(const Image& indices, const Palette& palette);

} // namespace umatscope
