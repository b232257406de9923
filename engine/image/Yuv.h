#pragma once

#include "engine/image/Channel.h"

namespace umatscope {

/// A video's frame before its colours are converted: 8 bits, with one pair of chroma samples for 2 by 2 pixels.
struct Yuv {
    /// Each product of a factor and a sample drops its lowest 13 bits. With that, the colours are those of FFmpeg on
    /// x86.
    struct Matrix {
        int black = 0;
        int luma = 0;
        int redFromV = 0;
        int greenFromU = 0;
        int greenFromV = 0;
        int blueFromU = 0;
    };

    /// The rows of luma, and then half as many with U in their left half and V in their right.
    Image planes;
    /// Of the picture, whose sides are even.
    Shape shape;
    Matrix matrix;

    static Shape planesFor(int width, int height);
    explicit operator bool() const { return !planes.empty(); }
    Image toRgb() const;
};

} // namespace umatscope
