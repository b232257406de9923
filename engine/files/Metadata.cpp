#include "engine/files/Metadata.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace umatscope {

namespace {

bool isLength(double value) {
    return std::isnormal(value) && value > 0;
}

} // namespace

std::optional<Resolution> Resolution::of(double x, double y, double unitInches) {
    return isLength(x) && isLength(y) ? std::optional(Resolution{x / unitInches, y / unitInches}) : std::nullopt;
}

std::optional<PixelSize> PixelSize::of(double width, double height, const std::string& unit) {
    constexpr std::array microns{"micron", "microns", "um", "\\u00B5m", "\xb5m", "μm"};
    if (!isLength(width) || !isLength(height))
        return std::nullopt;
    return PixelSize{width, height, std::ranges::count(microns, unit) > 0 ? "µm" : unit};
}

void Metadata::transpose() {
    if (resolution)
        std::swap(resolution->x, resolution->y);
    if (pixelSize)
        std::swap(pixelSize->width, pixelSize->height);
}

} // namespace umatscope
