#pragma once

#include "engine/capture/Capture.h"
#include "engine/image/Image.h"
#include <span>

namespace umatscope {

/// One way to see a captured buffer as an image.
struct BufferView {
    std::size_t buffer = 0;
    /// Its place among the kernel's arguments, from 0.
    std::size_t argument = 0;
    std::size_t offset = 0;
    std::size_t step = 0;
    int rows = 0;
    Depth depth = Depth::U8;
    int channels = 1;
    /// Step and offset are the arguments' own. If not, the bytes are only cut into rows.
    bool followsConvention = false;
    /// Its colours start with blue, as OpenCV's do.
    bool isBgr = true;

    Shape shape() const;
    /// A copy whose colours start with red, with zeros for what lies beyond the bytes.
    Image imageOf(std::string_view bytes) const;

    bool operator==(const BufferView&) const = default;
};

/// The best guess for each buffer, from the arguments that follow it and from the build options.
std::vector<BufferView> guessViews(const Capture& capture);

struct BufferUse {
    std::size_t bytes = 0;
    bool isWritten = false;
};

/// The same for a launch whose buffers are not at hand.
std::vector<BufferView> guessViews(const Capture& capture, std::span<const BufferUse> uses);

} // namespace umatscope
