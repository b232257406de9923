#pragma once

#include "engine/image/Shape.h"

namespace umatscope {

/// One direction of a frame: which image pixels belong to a frame pixel.
struct Axis {
    /// The image coordinate at the frame's start.
    double origin = 0;
    /// Frame pixels for each image pixel.
    double scale = 1;
    int imageLength = 1;

    int centre(int pixel) const { return clamped(std::floor(origin + (pixel + 0.5) / scale)); }

    /// The image pixels of `pixel` run from begin(pixel) to before end(pixel).
    int begin(int pixel) const { return clamped(std::round(origin + pixel / scale)); }
    int end(int pixel) const {
        // The last frame pixel on the image also takes the remainder, or a line along the edge would vanish.
        const bool isLast = origin + (pixel + 1.5) / scale >= imageLength;
        return isLast ? imageLength : std::max(begin(pixel + 1), begin(pixel) + 1);
    }

    int clamped(double index) const { return static_cast<int>(std::clamp<double>(index, 0, imageLength - 1)); }

    bool operator==(const Axis&) const = default;
};

/// Where an image lies in a frame.
struct FrameGeometry {
    int width = 1;
    int height = 1;
    Axis horizontal;
    Axis vertical;
    /// The frame's pixels whose centres lie on the image. The others are never drawn.
    Rect covered{0, 0, 1, 1};

    /// One sample stands for each frame pixel at any scale, so that a thumbnail costs the same for any image.
    bool isSampled = false;

    /// The largest frame within a square of that side that the whole image fills.
    static FrameGeometry ofWhole(const Shape& image, int side) {
        const double factor = 1.0 * side / std::max(image.width, image.height);
        const int across = std::max(1, static_cast<int>(std::lround(image.width * factor)));
        const int down = std::max(1, static_cast<int>(std::lround(image.height * factor)));
        return {across,
                down,
                {0, 1.0 * across / image.width, image.width},
                {0, 1.0 * down / image.height, image.height},
                {0, 0, across, down}};
    }

    double scale() const { return horizontal.scale; }

    /// A frame's pixels are 32-bit words of 0xffRRGGBB.
    Shape shape() const { return {width, height, 4, Depth::U8}; }

    /// The image pixels that show.
    Rect visible() const {
        const int x = horizontal.centre(covered.x);
        const int y = vertical.centre(covered.y);
        return {x, y, horizontal.centre(covered.x + covered.width - 1) - x + 1,
                vertical.centre(covered.y + covered.height - 1) - y + 1};
    }

    bool operator==(const FrameGeometry&) const = default;
};

} // namespace umatscope
