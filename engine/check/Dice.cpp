#include "engine/check/Dice.h"

#include <bit>
#include <cstring>

namespace umatscope {

Image randomImage(const Shape& shape, std::uint64_t seed) {
    Image image(shape);
    std::mt19937_64 engine(seed);
    for (std::size_t at = 0; at < shape.bytes(); at += 8) {
        const std::uint64_t bits = engine();
        std::memcpy(image.rowData(0) + at, &bits, std::min<std::size_t>(8, shape.bytes() - at));
    }
    visitDepth(shape.depth, [&]<class T>(T) {
        if constexpr (std::is_floating_point_v<T>) {
            using Bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
            for (T& sample : std::span(image.row<T>(0).data(), shape.samples()))
                sample = static_cast<T>(std::bit_cast<Bits>(sample)) /
                         static_cast<T>(std::numeric_limits<Bits>::max()) * 1000;
        }
    });
    return image;
}

Rect Dice::rectIn(const Shape& shape) {
    const int x = between(0, shape.width - 1);
    const int y = between(0, shape.height - 1);
    return {x, y, between(1, shape.width - x), between(1, shape.height - y)};
}

} // namespace umatscope
