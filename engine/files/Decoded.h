#pragma once

#include "engine/image/Image.h"

#include <string>
#include <vector>

namespace umatscope {

/// One page of an image file. Its 1 to 4 channels are grey, grey and alpha, RGB or RGBA.
struct Decoded {
    Image image;
    int pages = 1;
    /// What the user should know about how the file was read.
    std::vector<std::string> notices;
    /// The Exif orientation that is still to be applied, where 1 is upright.
    int orientation = 1;
};

inline constexpr std::string_view animationNotice = "The file is an animation, and only its first frame is used.";

/// Throws if the size that a header gives is past the limit. It allocates nothing.
Shape checkedShape(std::uint64_t width, std::uint64_t height, int channels, Depth depth);

/// Throws unless a file of `pages` pages has that one.
void requirePage(int page, int pages);

} // namespace umatscope
