#include "engine/files/Decoded.h"

#include "engine/base/Error.h"
#include "engine/base/Memory.h"
#include "engine/base/Text.h"

#include <fmt/core.h>

#include <climits>

namespace umatscope {

Shape checkedShape(std::uint64_t width, std::uint64_t height, int channels, Depth depth) {
    constexpr std::uint64_t maxPixels = 1ULL << 32;
    if (height != 0 && width > maxPixels / height)
        throw Error(fmt::format("too large: {} x {} is past the limit of 2^32 pixels", width, height));
    if (width > INT_MAX || height > INT_MAX)
        throw Error(fmt::format("too large: {} x {} is past the limit of 2^31 - 1 pixels a side", width, height));
    const Shape shape{static_cast<int>(width), static_cast<int>(height), channels, depth};
    shape.validate();

    // Beside the decoded pixels, one channel needs room on the device, in the view and in the next result.
    const std::uint64_t needed = shape.bytes() + 3 * shape.bytes() / channels;
    if (const std::uint64_t available = availableMemory(); needed > available) {
        throw Error(fmt::format("too large: {} x {} is past the limit of the free memory ({} needed, {} free)", width,
                                height, byteText(needed), byteText(available)));
    }
    return shape;
}

void requirePage(int page, int pages) {
    if (page < 1 || page > pages)
        throw Error(fmt::format("there is no page {}: the file has {} page{}", page, pages, pages == 1 ? "" : "s"));
}

} // namespace umatscope
