#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace umatscope {

// What people mean by the names of a kernel's arguments.

/// Size is a vector of width and height.
enum class Meaning : std::uint8_t { None, Width, Height, Size, Count, Channels, Pitch, Offset };

/// For a scalar, or for a vector of two.
Meaning meaningOf(std::string_view name, bool isVector = false);

/// How surely the name of a side means the image's: 2 for "width" or "src_cols", 1 for "w", and 0 for "rectWidth".
int certaintyOfSide(std::string_view name);
/// Such as "n" or "size", which can also mean a filter's.
bool mayNameCount(std::string_view name);

bool namesSource(std::string_view name);
bool namesResult(std::string_view name);
bool namesWeights(std::string_view name);
/// Whether three names differ only in that they speak of red, green and blue, in that order.
bool nameColours(std::string_view red, std::string_view green, std::string_view blue);
/// It can mean a count of channels as well as one channel.
bool mayNameChannels(std::string_view name);

} // namespace umatscope
