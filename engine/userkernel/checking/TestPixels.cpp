#include "engine/userkernel/checking/TestPixels.h"

#include "engine/ops/mask/HostMask.h"

#include <cstring>
#include <random>

namespace umatscope {

Image testPixelsFrom(const Image& real, const Shape& shape, unsigned seed) {
    if (shape == real.shape())
        return real;
    std::minstd_rand dice(seed);
    Image image(shape);
    for (int y = 0; y < shape.height; ++y) {
        for (int x = 0; x < shape.width; ++x) {
            const std::byte* row = real.rowData(static_cast<int>(dice() % real.height()));
            std::memcpy(image.rowData(y) + x * shape.pixelBytes(), row + dice() % real.width() * shape.pixelBytes(),
                        shape.pixelBytes());
        }
    }
    const Range held = finiteRange(image);
    const Range extremes = shape.depth == Depth::U8 && !maskValueOf(real) ? limits(Depth::U8) : finiteRange(real);
    visitDepth(shape.depth, [&]<class T>(T) {
        for (int y = 0; held.lowest == held.highest && y < shape.height; ++y)
            std::ranges::generate(image.row<T>(y), [&] { return saturate<T>(static_cast<double>(dice() % 256)); });
        // A table that is one entry short fails only on these.
        std::ranges::fill(image.row<T>(shape.height / 2).first(shape.channels), saturate<T>(extremes.lowest));
        std::ranges::fill(image.row<T>(shape.height / 2).last(shape.channels), saturate<T>(extremes.highest));
    });
    return image;
}

} // namespace umatscope
