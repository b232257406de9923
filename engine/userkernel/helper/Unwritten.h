#pragma once

#include "engine/image/Image.h"

namespace umatscope {

// A sample that a kernel skips keeps the byte that the result was filled with. Since the kernel may also write that
// very value, only further runs on other fillings prove it.

struct FilledResult {
    Image result;
    std::uint8_t filling = 0;
};

/// The pixels in which a sample holds its filling after each of those runs.
std::size_t countUnwritten(std::span<const FilledResult> runs);

} // namespace umatscope
