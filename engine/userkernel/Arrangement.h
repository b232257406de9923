#pragma once

#include "engine/userkernel/UserKernelRun.h"

#include <functional>

namespace umatscope {

/// Where an image lies in its buffer. All three count bytes.
struct Placing {
    std::size_t step = 0;
    std::size_t offset = 0;
    std::size_t bytes = 0;
};

/// What one buffer of a launch holds.
struct Holding : Placing {
    BoundArgument argument;
    /// Of an image. An image2d_t has four channels in its buffer where this has three.
    Shape shape;

    bool isImageObject() const { return argument.form != BoundArgument::Form::Pointer; }
    /// The buffer's bytes for an image of that shape, with `filling` around it.
    std::string pack(const Image& image, std::uint8_t filling = 0) const;
    Image unpack(std::string_view packed) const;
};

/// A user's kernel as a capture would describe it, so that one way of launching serves both.
struct Arrangement {
    using Placer = std::function<Placing(const BoundArgument& image, const Shape& shape)>;

    /// It has no buffers yet. Each of those has its Holding.
    Capture launch;
    std::vector<Holding> holdings;

    /// `place` is asked for each image that comes with a step and an offset.
    Arrangement(const KernelPlan& plan, const KernelFindings& found, const Placer& place);
};

} // namespace umatscope
