#include "engine/files/Sidecars.h"

#include "engine/base/Text.h"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>

namespace umatscope {
namespace {

/// Empty if there is none.
Path worldFileOf(const Path& image) {
    for (const char* extension : {"tfw", "tifw", "jgw", "pgw", "j2w", "wld"}) {
        if (std::error_code ignored; exists(Path(image).replace_extension(extension), ignored))
            return Path(image).replace_extension(extension);
    }
    return {};
}

/// Such as "the no-data value 3", once for each value that a band has.
std::vector<std::string> bandValuesIn(const pugi::xml_node& dataset) {
    std::vector<std::string> found;
    for (const auto& [element, title] :
         {std::pair{"NoDataValue", "the no-data value"}, {"Scale", "the scale"}, {"Offset", "the offset"}}) {
        for (const pugi::xml_node& band : dataset.children("PAMRasterBand")) {
            const std::optional<double> value = numberIn(band.child_value(element));
            if (const std::string text = fmt::format("{} {}", title, value.value_or(0));
                value && std::ranges::count(found, text) == 0)
                found.push_back(text);
        }
    }
    return found;
}

} // namespace

std::vector<std::string> sidecarNotices(const Path& image) {
    const Path auxiliary = Path(image) += ".aux.xml";
    const std::string xml = readFile(auxiliary).value_or("");
    pugi::xml_document document;
    document.load_buffer(xml.data(), xml.size());
    const pugi::xml_node dataset = document.child("PAMDataset");

    std::vector<std::string> notices;
    const Path world = worldFileOf(image);
    if (!world.empty() || !dataset.child("SRS").empty() || !dataset.child("GeoTransform").empty())
        notices.push_back((world.empty() ? auxiliary : world).filename().string() +
                          " can hold the image's place on Earth, and is neither read nor copied.");
    if (const std::vector<std::string> values = bandValuesIn(dataset); !values.empty())
        notices.push_back(
            fmt::format("{} holds {}, and is neither applied nor copied. You can give the no-data value yourself.",
                        auxiliary.filename().string(), listText(values, "and")));
    const Path mask = Path(image) += ".msk";
    if (std::error_code ignored; exists(mask, ignored))
        notices.push_back(mask.filename().string() +
                          " holds a mask of the valid pixels, which is not read. "
                          "gdal_translate with GDAL_TIFF_INTERNAL_MASK=YES moves it into the file.");
    return notices;
}

std::vector<Path> sidecarsOf(const Path& image) {
    std::vector<Path> found;
    for (const char* ending : {".aux.xml", ".msk", ".ovr"}) {
        if (const Path sidecar = Path(image) += ending; !isMissing(sidecar))
            found.push_back(sidecar);
    }
    return found;
}

} // namespace umatscope
