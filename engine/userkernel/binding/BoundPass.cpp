#include "engine/userkernel/binding/BoundPass.h"

namespace umatscope {

std::pair<double, double> PixelFormat::scaleTo(const PixelFormat& other) const {
    const std::optional<Range> from = knownRange();
    if (!from || !other.range || from == other.range)
        return {1, 0};
    const double span = from->highest - from->lowest;
    const double factor = span > 0 ? (other.range->highest - other.range->lowest) / span : 0;
    return {factor, other.range->lowest - from->lowest * factor};
}

bool PixelFormat::serves(const PixelFormat& other) const {
    PixelFormat alike = other;
    alike.range = range;
    return alike == *this && scaleTo(other) == std::pair(1.0, 0.0);
}

const BoundArgument* BoundPass::source() const {
    const auto found = std::ranges::find_if(arguments, [](const BoundArgument& each) {
        return each.gets == BoundArgument::Gets::Source || each.isInPlace;
    });
    return found != arguments.end() ? &*found : nullptr;
}

const BoundArgument* BoundPass::result() const {
    const auto found = std::ranges::find_if(arguments, [this](const BoundArgument& each) {
        return each.gets == BoundArgument::Gets::Result && each.picture == picture;
    });
    return found != arguments.end() ? &*found : nullptr;
}

} // namespace umatscope
