#pragma once

#include "engine/image/Image.h"

namespace umatscope {

// A sample that a kernel skips keeps the byte that the result was filled with. Since the kernel may also write that
// very value, only a second run on another filling proves it.

bool holdsFilling(const Image& result, std::uint8_t filling);

/// The pixels in which a sample holds its filling in both results.
std::size_t countUnwritten(const Image& first, std::uint8_t firstFilling, const Image& second,
                           std::uint8_t secondFilling);

} // namespace umatscope
