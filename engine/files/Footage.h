#pragma once

#include "engine/files/Decoded.h"
#include "engine/image/ImageShelf.h"

#include <stop_token>

namespace umatscope {

/// How a reader wants a video's frames or a stack's pages.
struct FrameWish {
    /// It takes every frame in turn. A camera then keeps a backlog, and the end of a file is no error.
    bool isInTurn = false;
    /// It takes Decoded::coded in place of the pixels.
    bool takesYuv = false;
    /// Where the frame's memory should come from, or null.
    ImageShelf* shelf = nullptr;

    Image blank(const Shape& shape) const { return shelf != nullptr ? shelf->take(shape) : Image(shape); }
};

/// Frames in time: a video, a camera or a generated sample. It serves one thread at a time.
class Footage {
public:
    virtual ~Footage() = default;

    /// Where damage has taken that frame, it gives the next good one, which `filePage` names. Beyond the last good one
    /// it throws Error, or for a reader in turn gives no picture, and only notices.
    virtual Decoded read(int page, const FrameWish& wish, const std::stop_token& stop) = 0;
};

} // namespace umatscope
