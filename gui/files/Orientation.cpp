#include "gui/files/Orientation.h"

#include <QDataStream>
#include <QIODevice>

#include <cstring>

namespace umatscope {

int exifOrientation(QByteArray exif) {
    constexpr quint16 orientationTag = 274;
    constexpr quint16 longType = 4;
    if (exif.startsWith("Exif"))
        exif.remove(0, 6);
    QDataStream stream(exif);
    stream.setByteOrder(exif.startsWith("II") ? QDataStream::LittleEndian : QDataStream::BigEndian);
    quint32 directory = 0;
    quint16 entries = 0;
    stream.skipRawData(4);
    stream >> directory;
    if (directory >= exif.size() || !stream.device()->seek(directory))
        return 1;
    for (stream >> entries; entries > 0 && stream.status() == QDataStream::Ok; --entries) {
        quint16 tag = 0;
        quint16 type = 0;
        quint32 count = 0;
        quint16 first = 0;
        quint16 second = 0;
        stream >> tag >> type >> count >> first >> second;
        const int value = type == longType ? first + second : first;
        if (tag == orientationTag && value >= 1 && value <= 8)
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
