#pragma once

#include "engine/ops/Operation.h"

#include <array>
#include <cstdint>
#include <functional>

namespace umatscope {

/// Selected pixels that hang together.
struct Object {
    std::uint64_t area = 0;
    /// The centroid.
    double x = 0;
    double y = 0;
    Rect box;
    /// Of the unprepared image. They are NaN if one of the samples is.
    double mean = 0;
    double lowest = 0;
    double highest = 0;
};

/// A mask's objects, in the reading order of their first pixels. An object's id is its row plus 1. Rows are worked
/// out when they are asked for, on any thread.
struct ObjectTable {
    std::size_t size = 0;
    std::function<Object(std::size_t row)> at;
};

/// Whether pixels that meet only at a corner hang together.
enum class Connectivity : std::uint8_t { Edges = 4, Corners = 8 };

/// How objects are painted over the grey image, into three channels of u8.
struct ObjectStyle {
    /// Only their edge pixels, and the image is not dimmed.
    bool outlines = false;
    /// From black to white.
    Range range;

    /// Levels of the painting for each unit of the samples.
    double gain() const {
        return range.highest > range.lowest ? (outlines ? 127.5 : 50) / (range.highest / 2 - range.lowest / 2) : 0;
    }
};

/// 0xRRGGBB. Objects take them in turn.
inline constexpr std::array<std::uint32_t, 12> objectColours{0xff5a5f, 0x2ec4f2, 0xffd23f, 0x9b6bff,
                                                             0x3ddc84, 0xff8ad8, 0x4f8bff, 0xff9636,
                                                             0x19d3c0, 0xe05cff, 0xb4e33d, 0xf4b6a0};

Operation objectsOperation();

Parameter connectivityParameter();
Connectivity connectivityOf(const Values& values);

} // namespace umatscope
