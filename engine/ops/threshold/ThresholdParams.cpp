#include "engine/ops/threshold/ThresholdParams.h"

#include <numeric>

namespace umatscope {

std::string_view name(ThresholdType type) {
    constexpr std::array names{"binary", "binary-inv", "trunc", "tozero", "tozero-inv"};
    return names.at(static_cast<std::size_t>(type));
}

std::string_view defineName(ThresholdType type) {
    constexpr std::array names{"THRESH_BINARY", "THRESH_BINARY_INV", "THRESH_TRUNC", "THRESH_TOZERO",
                               "THRESH_TOZERO_INV"};
    return names.at(static_cast<std::size_t>(type));
}

double defaultThresh(Depth depth, const Range& data) {
    return depth == Depth::U8 ? 100 : effectiveThresh(depth, std::midpoint(data.lowest, data.highest));
}

double defaultMaxval(Depth depth) {
    return isFloat(depth) ? 1 : limits(depth).highest;
}

double effectiveThresh(Depth depth, double thresh) {
    return isFloat(depth) ? thresh : std::floor(thresh);
}

} // namespace umatscope
