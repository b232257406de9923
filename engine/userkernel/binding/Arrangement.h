#pragma once

#include "engine/userkernel/KernelPlan.h"

#include <functional>

namespace umatscope {

/// Where an image lies in its buffer. All three count bytes.
struct Placing {
    std::size_t step = 0;
    std::size_t offset = 0;
    std::size_t bytes = 0;

    /// With no gap between rows.
    static Placing packed(const Shape& shape) { return {shape.rowBytes(), 0, shape.bytes()}; }
    bool operator==(const Placing&) const = default;
};

/// What one buffer of a launch holds.
struct Holding : Placing {
    BoundArgument argument;
    /// Of an image. See PassSizes::shapeOf.
    Shape shape;
    int border = 0;
    /// Of a number that is passed by a pointer.
    std::string content;

    /// The buffer's bytes for an image of that shape, with `filling` around it.
    std::string pack(const Image& image, std::uint8_t filling = 0) const;
    Image unpack(std::string_view packed) const;
    /// For an image2d_t.
    ImageForm imageForm(std::size_t buffer = 0) const;
};

/// How a real run lays an image out, which is as our UMat does.
Placing paddedPlacing(const BoundArgument& image, const Shape& shape);

/// One pass of a user's kernel as a capture would describe it, so that one way of launching serves both.
struct Arrangement {
    using Placer = std::function<Placing(const BoundArgument& image, const Shape& shape)>;

    /// It has no buffers yet. Each of those has its Holding.
    Capture launch;
    std::vector<Holding> holdings;

    /// `place` is asked for each image that comes with a step and an offset. Throws Error.
    Arrangement(const KernelPlan& plan, const BoundPass& pass, const Placer& place);
};

} // namespace umatscope
