#include "engine/files/Orientation.h"

#include "engine/files/Endian.h"

#include <cstring>

namespace umatscope {

int exifOrientation(std::string_view exif) {
    constexpr int orientationTag = 274;
    constexpr int longType = 4;
    constexpr std::size_t entryBytes = 12;
    if (exif.starts_with("Exif"))
        exif.remove_prefix(std::min<std::size_t>(6, exif.size()));
    const std::endian order = exif.starts_with("II") ? std::endian::little : std::endian::big;
    const auto shortAt = [&](std::size_t offset) -> int { return numberAt<std::uint16_t>(exif, offset, order); };
    const std::size_t directory = numberAt<std::uint32_t>(exif, 4, order);
    const std::size_t end = std::min(exif.size(), directory + 2 + shortAt(directory) * entryBytes);
    for (std::size_t entry = directory + 2; entry < end; entry += entryBytes) {
        const int value = shortAt(entry + 8) + (shortAt(entry + 2) == longType ? shortAt(entry + 10) : 0);
        if (shortAt(entry) == orientationTag && value >= 1 && value <= 8)
            return value;
    }
    return 1;
}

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
