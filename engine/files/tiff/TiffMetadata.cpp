#include "engine/files/tiff/TiffMetadata.h"

#include "engine/base/Text.h"
#include "engine/files/tiff/GeoTiff.h"
#include <cmath>
#include <fmt/format.h>
#include <pugixml.hpp>

namespace umatscope {

namespace {

/// For each of so many bands, the text that GDAL's XML has in that role. It is empty where there is none.
std::vector<std::string> bandItems(std::string_view xml, std::size_t bands, std::string_view role) {
    std::vector<std::string> texts(bands);
    pugi::xml_document document;
    document.load_buffer(xml.data(), xml.size());
    for (const pugi::xml_node& item : document.child("GDALMetadata").children("Item")) {
        if (const std::size_t band = item.attribute("sample").as_uint(UINT_MAX);
            band < bands && item.attribute("role").value() == role)
            texts[band] = item.child_value();
    }
    return texts;
}

std::optional<ValueScale> scaleOf(const TiffFile& file, std::span<const int> bands, std::vector<std::string>& notices) {
    const std::string xml = file.text(TIFFTAG_GDAL_METADATA);
    const std::size_t all = std::ranges::max(bands) + 1;
    const std::vector<std::string> factors = bandItems(xml, all, "scale");
    const std::vector<std::string> offsets = bandItems(xml, all, "offset");
    const auto scaleAt = [&](int band) {
        return ValueScale{numberIn(factors[band]).value_or(1), numberIn(offsets[band]).value_or(0)};
    };
    const ValueScale first = scaleAt(bands.front());
    if (std::ranges::count(bands, first, scaleAt) == std::ssize(bands) && std::isnormal(first.factor) &&
        std::isfinite(first.offset))
        return first == ValueScale() ? std::nullopt : std::optional(first);
    notices.emplace_back("The file's scale and offset of values are neither applied nor kept.");
    return std::nullopt;
}

std::string scaleXml(const ValueScale& scale, int bands) {
    std::string xml = "<GDALMetadata>";
    for (int band = 0; band < bands; ++band)
        xml += fmt::format(R"(<Item name="OFFSET" sample="{0}" role="offset">{1}</Item>)"
                           R"(<Item name="SCALE" sample="{0}" role="scale">{2}</Item>)",
                           band, scale.offset, scale.factor);
    return xml + "</GDALMetadata>";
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

Metadata readMetadata(const TiffFile& file, std::span<const int> bands, std::vector<std::string>& notices) {
    Metadata metadata{.pixelSize = groundSizeOf(file), .place = placeOf(file), .scale = scaleOf(file, bands, notices)};
    const auto [x, y] = resolutionTags(file);
    if (const auto unit = file.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT); unit != RESUNIT_NONE)
        metadata.resolution = Resolution::of(x, y, unit == RESUNIT_CENTIMETER ? inchesPerCentimetre : 1);
    if (const std::string text = file.text(TIFFTAG_GDAL_NODATA); !text.empty()) {
        metadata.noData = numberIn(text);
        if (!metadata.noData)
            notices.emplace_back("The file's no-data value is not a number, so every pixel counts.");
    }
    return metadata;
}

std::optional<PixelSize> sizeForImageJ(const Metadata& metadata) {
    if (!metadata.pixelSize || (!metadata.place.empty() && metadata.pixelSize->unit == "m"))
        return std::nullopt;
    return metadata.pixelSize->inFittingUnit();
}

void writeMetadata(const TiffFile& file, const Metadata& metadata) {
    if (const std::optional<PixelSize> size = sizeForImageJ(metadata))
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
    if (metadata.scale)
        file.set(TIFFTAG_GDAL_METADATA, scaleXml(*metadata.scale, file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)));
}

std::vector<std::string> bandNames(std::string_view xml, std::size_t bands) {
    return bandItems(xml, bands, "description");
}

} // namespace umatscope
