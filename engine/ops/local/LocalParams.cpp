#include "engine/ops/local/LocalParams.h"

#include "engine/base/Text.h"
#include "engine/ops/blur/Blur.h"

#include <numeric>

namespace umatscope {

std::string_view name(LocalMethod method) {
    constexpr std::array names{"mean", "gaussian", "niblack", "sauvola", "wolf", "nick", "phansalkar", "bernsen"};
    return names.at(static_cast<std::size_t>(method));
}

std::optional<LocalMethod> parseLocalMethod(std::string_view text) {
    for (const LocalMethod method : allLocalMethods) {
        if (lowered(text) == name(method))
            return method;
    }
    return std::nullopt;
}

bool usesSpread(LocalMethod method) {
    return method >= LocalMethod::Niblack && method != LocalMethod::Bernsen;
}

bool usesR(LocalMethod method) {
    return method == LocalMethod::Sauvola || method >= LocalMethod::Phansalkar;
}

bool reflects(LocalMethod method) {
    return method == LocalMethod::Niblack || method == LocalMethod::Sauvola || method == LocalMethod::Phansalkar;
}

double usualK(LocalMethod method) {
    return method == LocalMethod::Wolf         ? 0.5
           : method == LocalMethod::Nick       ? -0.1
           : method == LocalMethod::Phansalkar ? 0.25
                                               : 0.2;
}

std::vector<double> LocalParams::weights(int length) const {
    std::vector<double> taps(window, 1.0);
    if (method == LocalMethod::Gaussian) {
        taps = gaussianTaps(window, 0);
        const double sum = std::accumulate(taps.begin(), taps.end(), 0.0);
        std::ranges::transform(taps, taps.begin(), [sum](double tap) { return tap / sum; });
    }
    const int radius = window / 2;
    const int reach = length - 1;
    if (radius <= reach)
        return taps;
    std::vector<double> folded(2 * reach + 1);
    for (int distance = -radius; distance <= radius; ++distance) {
        // A reflected image repeats itself every 2 * reach pixels.
        const int nearer = reflects(method) && reach > 0
                               ? (distance + reach + 2 * reach * (radius / reach + 1)) % (2 * reach)
                               : std::clamp(distance, -reach, reach) + reach;
        folded[nearer] += taps[distance + radius];
    }
    return folded;
}

double LocalParams::effectiveOffset(Depth depth, ThresholdType type) const {
    if (isFloat(depth))
        return offset;
    const double beyondAnyDifference = limits(depth).highest + 1;
    return std::clamp(type == ThresholdType::Binary ? std::ceil(offset) : std::floor(offset), -beyondAnyDifference,
                      beyondAnyDifference);
}

double LocalParams::spreadScale(Depth depth) const {
    return r.value_or(!isFloat(depth) ? limits(depth).highest / 2 : method == LocalMethod::Sauvola ? 1 : 0.5);
}

} // namespace umatscope
