#include "engine/ops/local/LocalParams.h"

#include "engine/base/Text.h"

#include <numeric>

namespace umatscope {
namespace {

/// Up to 9 taps OpenCV uses these ratios in place of the formula, and the results have to match it.
std::vector<double> gaussianTaps(int window) {
    const std::array<std::vector<double>, 4> small{
        {{1, 2, 1}, {1, 4, 6, 4, 1}, {2, 7, 14, 18, 14, 7, 2}, {4, 13, 30, 51, 60, 51, 30, 13, 4}}};
    const int radius = window / 2;
    if (radius <= std::ssize(small))
        return small.at(radius - 1);
    const double sigma = 0.3 * (radius - 1) + 0.8;
    std::vector<double> taps;
    for (int distance = -radius; distance <= radius; ++distance)
        taps.push_back(std::exp(-0.5 * distance * distance / (sigma * sigma)));
    return taps;
}

} // namespace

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
        taps = gaussianTaps(window);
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
