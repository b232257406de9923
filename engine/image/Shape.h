#pragma once

#include "engine/image/Depth.h"

namespace umatscope {

/// A rectangle of pixels.
struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    bool operator==(const Rect&) const = default;
};

/// The size and sample type of an image, on the host or on a device. Channels are interleaved.
struct Shape {
    int width = 0;
    int height = 0;
    int channels = 1;
    Depth depth = Depth::U8;

    std::size_t pixelBytes() const { return channels * sampleBytes(depth); }
    std::size_t rowSamples() const { return static_cast<std::size_t>(width) * channels; }
    std::size_t rowBytes() const { return rowSamples() * sampleBytes(depth); }
    std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }
    std::size_t samples() const { return pixels() * channels; }
    std::size_t bytes() const { return rowBytes() * height; }

    /// Throws unless the shape has at least one pixel and 1 to 4 channels.
    void validate() const;

    bool contains(const Rect& region) const;

    /// The shape of a part. Throws unless `region` has a pixel and lies inside.
    Shape cropped(const Rect& region) const;

    bool operator==(const Shape&) const = default;
};

} // namespace umatscope
