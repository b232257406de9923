#include "gui/model/Recipe.h"

namespace umatscope {

ThresholdParams Recipe::paramsFor(const Document& document) const {
    const Depth depth = document.source.depth();
    return {type, thresh.value_or(defaultThresh(depth, document.range)), maxval.value_or(defaultMaxval(depth))};
}

Request Recipe::requestFor(const Document& document) const {
    return {.image = document.source,
            .params = paramsFor(document),
            .method = method,
            .region = region,
            .local = isLocal ? std::optional(local) : std::nullopt,
            .launch = launch,
            .kernel = kernel,
            .device = device.toStdString()};
}

} // namespace umatscope
