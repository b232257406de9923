#include "engine/image/Shape.h"

#include "engine/platform/Error.h"

#include <fmt/format.h>

namespace umatscope {

void Shape::validate() const {
    if (width < 1 || height < 1)
        throw Error(fmt::format("an image of {} x {} has no pixels", width, height));
    if (channels < 1 || channels > 4)
        throw Error(fmt::format("an image has 1 to 4 channels, not {}", channels));
}

bool Shape::contains(const Rect& region) const {
    return region.x >= 0 && region.y >= 0 && region.width > 0 && region.height > 0 &&
           region.width <= width - region.x && region.height <= height - region.y;
}

Shape Shape::cropped(const Rect& region) const {
    if (!contains(region)) {
        throw Error(fmt::format("the region {},{},{},{} does not lie inside the {} x {} image", region.x, region.y,
                                region.width, region.height, width, height));
    }
    return {region.width, region.height, channels, depth};
}

} // namespace umatscope
