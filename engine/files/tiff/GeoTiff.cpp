#include "engine/files/tiff/GeoTiff.h"

#include "engine/files/tiff/EpsgCodes.h"

#include <algorithm>
#include <cmath>

namespace umatscope {
namespace {

constexpr std::uint32_t pixelScaleTag = 33550;
constexpr std::uint32_t tiePointTag = 33922;
constexpr std::uint32_t transformationTag = 34264;
constexpr std::uint32_t geoKeysTag = 34735;
constexpr std::uint32_t geoDoublesTag = 34736;
constexpr std::uint32_t geoTextTag = 34737;
constexpr std::uint32_t polynomialsTag = 50844;

constexpr int modelKey = 1024;
constexpr int systemKey = 3072;
constexpr int projectionKey = 3074;
constexpr int methodKey = 3075;
constexpr int unitKey = 3076;

using GeoKeys = std::map<int, int>;

/// Those whose value is one number in the directory itself.
GeoKeys geoKeysOf(const TiffFile& file) {
    const auto entries = file.list<std::uint16_t>(geoKeysTag, TIFF_SHORT);
    GeoKeys keys;
    for (std::size_t at = 4; at + 4 <= entries.size(); at += 4) {
        if (entries[at + 1] == 0)
            keys[entries[at]] = entries[at + 3];
    }
    return keys;
}

/// GeoTIFF 1.1 leaves the unit to the system's code.
bool isInMetres(GeoKeys& keys) {
    constexpr int geographic = 2;
    constexpr int metre = 9001;
    if (keys[modelKey] == geographic)
        return false;
    if (keys.contains(unitKey))
        return keys[unitKey] == metre;
    const auto* end = std::ranges::lower_bound(metricSystemRuns, keys[systemKey]);
    return end != metricSystemRuns.end() && (*end == keys[systemKey] || (end - metricSystemRuns.begin()) % 2 == 1);
}

/// A file can name its projection in any of four ways.
bool stretchesAreas(GeoKeys& keys, const std::string& citation) {
    // Pseudo-Mercator and World Mercator.
    constexpr std::array projections{3856, 19883};
    // Mercator, equirectangular, gnomonic, Miller, orthographic, Robinson and Van der Grinten.
    constexpr std::array methods{7, 17, 19, 20, 21, 23, 25};
    return std::ranges::count(stretchingSystems, keys[systemKey]) > 0 ||
           std::ranges::count(projections, keys[projectionKey]) > 0 ||
           std::ranges::count(methods, keys[methodKey]) > 0 ||
           citation.find("PROJECTION[\"Mercator") != std::string::npos;
}

} // namespace

std::map<std::uint32_t, TagValue> placeOf(const TiffFile& file) {
    std::map<std::uint32_t, TagValue> place{{geoKeysTag, file.list<std::uint16_t>(geoKeysTag, TIFF_SHORT)},
                                            {geoTextTag, file.text(geoTextTag)}};
    for (const std::uint32_t tag : {pixelScaleTag, tiePointTag, transformationTag, geoDoublesTag, polynomialsTag})
        place[tag] = file.list<double>(tag, TIFF_DOUBLE);
    std::erase_if(place, [](const auto& tag) {
        return std::visit([](const auto& values) { return values.empty(); }, tag.second);
    });
    return place;
}

std::optional<PixelSize> groundSizeOf(const TiffFile& file) {
    GeoKeys keys = geoKeysOf(file);
    const auto scale = file.list<double>(pixelScaleTag, TIFF_DOUBLE);
    if (scale.size() < 2 || !isInMetres(keys) || stretchesAreas(keys, file.text(geoTextTag)))
        return std::nullopt;
    return PixelSize::of(std::abs(scale[0]), std::abs(scale[1]), "m");
}

} // namespace umatscope
