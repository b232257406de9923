#include "engine/files/Exif.h"

#include "engine/files/Endian.h"
#include <algorithm>

namespace umatscope {

namespace {

enum class Tag : std::uint16_t { Orientation = 274, ResolutionX = 282, ResolutionY = 283, ResolutionUnit = 296 };

/// The number that the first directory has for a tag, or 0.
double numberOf(std::string_view exif, Tag tag) {
    constexpr int longType = 4;
    constexpr int rationalType = 5;
    constexpr std::size_t entryBytes = 12;
    if (exif.starts_with("Exif"))
        exif.remove_prefix(std::min<std::size_t>(6, exif.size()));
    const std::endian order = exif.starts_with("II") ? std::endian::little : std::endian::big;
    const auto shortAt = [&](std::size_t offset) -> int { return numberAt<std::uint16_t>(exif, offset, order); };
    const auto longAt = [&](std::size_t offset) -> std::size_t { return numberAt<std::uint32_t>(exif, offset, order); };
    const std::size_t directory = longAt(4);
    const std::size_t end = std::min(exif.size(), directory + 2 + shortAt(directory) * entryBytes);
    for (std::size_t entry = directory + 2; entry < end; entry += entryBytes) {
        if (shortAt(entry) != static_cast<int>(tag))
            continue;
        const std::size_t value = longAt(entry + 8);
        if (shortAt(entry + 2) == rationalType)
            return static_cast<double>(longAt(value)) /
                   static_cast<double>(std::max<std::size_t>(1, longAt(value + 4)));
        return shortAt(entry + 2) == longType ? static_cast<double>(value) : shortAt(entry + 8);
    }
    return 0;
}

} // namespace

int exifOrientation(std::string_view exif) {
    const double value = numberOf(exif, Tag::Orientation);
    return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
}

std::optional<Resolution> exifResolution(std::string_view exif) {
    const double unit = numberOf(exif, Tag::ResolutionUnit);
    return unit == 1 ? std::nullopt
                     : Resolution::of(numberOf(exif, Tag::ResolutionX), numberOf(exif, Tag::ResolutionY),
                                      unit == 3 ? inchesPerCentimetre : 1);
}

} // namespace umatscope
