#include "engine/recipe/Labels.h"

#include <cmath>
#include <fmt/format.h>

#include "engine/image/Channel.h"
#include "engine/ops/mask/HostMask.h"
#include "engine/ops/nodata/NoDataMask.h"

namespace umatscope {
namespace {

Image indicesOrColours(const Decoded& decoded, const Image& colours) {
    for (int y = 0; y < decoded.indices.height(); ++y) {
        for (int x = 0; x < decoded.indices.width(); ++x) {
            if (decoded.indices.at(x, y) != 0 && colours.at(x, y) == 0 && std::ranges::max(colours.pixel(x, y)) == 0)
                return colours;
        }
    }
    return decoded.indices.empty() ? colours : oneChannel(decoded.indices, 0);
}

/// A lossy coding leaves further values along a mask's edges.
bool isCleanMask(const Image& image) {
    for (int channel = 0; channel < image.channels(); ++channel) {
        if (!maskValueOf(oneChannel(image, channel)))
            return false;
    }
    return true;
}

void requireUnaltered(const Decoded& decoded, const Image& colours, const Path& path) {
    const auto& [name, loss] = decoded.coding;
    if (loss == Coding::Loss::Certain || (loss == Coding::Loss::Possible && !isCleanMask(colours)))
        throw Error(fmt::format("{} cannot serve as a mask or as labels, since {} {} values. Threshold it, or take the "
                                "original, and save that as PNG or TIFF",
                                path.string(), name, loss == Coding::Loss::Certain ? "alters" : "may alter"));
}

} // namespace

Labels labelsIn(const Decoded& decoded, const Path& path) {
    const Image colours = selectChannel(decoded.image, Channel::All);
    requireUnaltered(decoded, colours, path);
    Image noDataMask = findNoData(colours, decoded.metadata.noData, decoded.missing);
    if (isFloat(colours.depth()))
        noDataMask = findNoData(colours, NAN, noDataMask);
    if (hasAlpha(decoded.image.shape()))
        noDataMask = findNoData(selectChannel(decoded.image, Channel::Alpha), 0, noDataMask);
    const Image values = indicesOrColours(decoded, colours);
    return {noDataMask.empty() ? values : hostStamp(values, noDataMask, 0, values.depth()), noDataMask};
}

} // namespace umatscope
