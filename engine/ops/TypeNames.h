#pragma once

#include "engine/image/Depth.h"

#include <string>

namespace umatscope {

/// The OpenCL C type for `width` samples of a depth, such as "uchar16" or "float".
inline std::string openClType(Depth depth, int width = 1) {
    constexpr std::array names{"uchar", "char", "ushort", "short", "int", "float", "double"};
    return names.at(static_cast<std::size_t>(depth)) + (width == 1 ? "" : std::to_string(width));
}

} // namespace umatscope
