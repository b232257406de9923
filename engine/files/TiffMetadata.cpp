#include "engine/files/TiffMetadata.h"

#include "engine/base/Text.h"
#include <cmath>
#include <fmt/core.h>
#include <pugixml.hpp>

namespace umatscope {

namespace {

constexpr std::uint32_t pixelScaleTag = 33550;
constexpr std::uint32_t tiePointTag = 33922;
constexpr std::uint32_t transformationTag = 34264;
constexpr std::uint32_t geoKeysTag = 34735;
constexpr std::uint32_t geoDoublesTag = 34736;
constexpr std::uint32_t geoTextTag = 34737;
constexpr std::uint32_t polynomialsTag = 50844;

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

/// Only for a projection whose unit is known to be the metre: by its own key, or as one of WGS 84's UTM zones.
std::optional<PixelSize> groundSizeOf(const TiffFile& file) {
    constexpr int projectionKey = 3072;
    constexpr int unitKey = 3076;
    constexpr int metre = 9001;
    const auto keys = file.list<std::uint16_t>(geoKeysTag, TIFF_SHORT);
    std::map<int, int> values;
    for (std::size_t at = 4; at + 4 <= keys.size(); at += 4)
        values[keys[at]] = keys[at + 3];
    const bool isUtm = values[projectionKey] > 32600 && values[projectionKey] <= 32760;
    // Mercator's metres are true only at the equator.
    if (values[projectionKey] == 3857 || values[projectionKey] == 3395)
        return std::nullopt;
    const auto scale = file.list<double>(pixelScaleTag, TIFF_DOUBLE);
    return scale.size() >= 2 && (values.contains(unitKey) ? values[unitKey] == metre : isUtm)
               ? PixelSize::of(std::abs(scale[0]), std::abs(scale[1]), "m")
               : std::nullopt;
}

void setResolution(const TiffFile& file, double x, double y, int unit) {
    TIFFSetField(file.get(), TIFFTAG_XRESOLUTION, x);
    TIFFSetField(file.get(), TIFFTAG_YRESOLUTION, y);
    TIFFSetField(file.get(), TIFFTAG_RESOLUTIONUNIT, unit);
}

} // namespace

std::array<double, 2> resolutionTags(const TiffFile& file) {
    return {file.field<float>(TIFFTAG_XRESOLUTION), file.field<float>(TIFFTAG_YRESOLUTION)};
}

Metadata readMetadata(const TiffFile& file, std::vector<std::string>& notices) {
    Metadata metadata{.pixelSize = groundSizeOf(file), .place = placeOf(file)};
    const auto [x, y] = resolutionTags(file);
    if (const auto unit = file.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT); unit != RESUNIT_NONE)
        metadata.resolution = Resolution::of(x, y, unit == RESUNIT_CENTIMETER ? inchesPerCentimetre : 1);
    if (const std::string text = file.text(TIFFTAG_GDAL_NODATA); !text.empty()) {
        metadata.noData = numberIn(text);
        if (!metadata.noData)
            notices.emplace_back("The file's no-data value is not a number, so every pixel counts.");
    }
    if (const std::string xml = file.text(TIFFTAG_GDAL_METADATA); xml.find(R"(role="scale")") != std::string::npos)
        notices.emplace_back("The file's scale and offset of values are neither applied nor kept.");
    return metadata;
}

bool needsImageJ(const Metadata& metadata) {
    return metadata.pixelSize && (metadata.place.empty() || metadata.pixelSize->unit != "m");
}

void writeMetadata(const TiffFile& file, const Metadata& metadata) {
    if (const std::optional<PixelSize>& size = metadata.pixelSize; needsImageJ(metadata))
        setResolution(file, 1 / size->width, 1 / size->height,
                      size->unit == "inch" ? RESUNIT_INCH
                      : size->unit == "cm" ? RESUNIT_CENTIMETER
                                           : RESUNIT_NONE);
    else if (metadata.resolution)
        setResolution(file, metadata.resolution->x, metadata.resolution->y, RESUNIT_INCH);
    for (const auto& [tag, value] : metadata.place)
        file.set(tag, value);
    if (metadata.noData)
        file.set(TIFFTAG_GDAL_NODATA, fmt::format("{}", *metadata.noData));
}

std::vector<std::string> bandNames(std::string_view xml, std::size_t bands) {
    std::vector<std::string> names(bands);
    pugi::xml_document document;
    document.load_buffer(xml.data(), xml.size());
    for (const pugi::xml_node& item : document.child("GDALMetadata").children("Item")) {
        if (const std::size_t band = item.attribute("sample").as_uint(UINT_MAX);
            band < bands && std::string_view(item.attribute("role").value()) == "description")
            names[band] = item.child_value();
    }
    return names;
}

} // namespace umatscope
