#include "engine/files/Orientation.h"

#include <cstring>

namespace umatscope {

Image upright(const Image& stored, int orientation) {
    if (orientation < 2 || orientation > 8)
        return stored;
    const bool transposed = orientation >= 5;
    const bool lastColumnFirst = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool lastRowFirst = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    Shape shape = stored.shape();
    if (transposed)
        std::swap(shape.width, shape.height);
    Image result(shape);

    const auto pixelBytes = static_cast<std::ptrdiff_t>(shape.pixelBytes());
    const auto step = static_cast<std::ptrdiff_t>(stored.step());
    const std::byte* corner = stored.rowData(lastRowFirst ? stored.height() - 1 : 0) +
                              (lastColumnFirst ? stored.width() - 1 : 0) * pixelBytes;
    std::ptrdiff_t perX = lastColumnFirst ? -pixelBytes : pixelBytes;
    std::ptrdiff_t perY = lastRowFirst ? -step : step;
    if (transposed)
        std::swap(perX, perY);

    // Narrow bands keep a transposed read within the cache.
    constexpr std::ptrdiff_t band = 64;
    for (std::ptrdiff_t left = 0; left < shape.width; left += band) {
        const std::ptrdiff_t right = std::min<std::ptrdiff_t>(left + band, shape.width);
        for (int y = 0; y < shape.height; ++y) {
            for (std::ptrdiff_t x = left; x < right; ++x)
                std::memcpy(result.rowData(y) + x * pixelBytes, corner + y * perY + x * perX, pixelBytes);
        }
    }
    return result;
}

} // namespace umatscope
