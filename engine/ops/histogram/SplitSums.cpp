#include "engine/ops/histogram/SplitSums.h"

namespace umatscope {
namespace {

/// Only floats need it. It is 0 for the others, and at the start of a row.
template <class T>
double stepBefore(std::span<const T> row, std::size_t x) {
    if constexpr (std::is_floating_point_v<T>)
        return x > 0 ? std::abs(row[x] - row[x - 1]) : 0;
    return 0;
}

} // namespace

SplitRule::SplitRule(Depth depth, const Range& range, double value)
    : split(isFloat(depth) ? value : std::floor(value)), exponents{} {
    if (const auto narrow = saturate<float>(value); depth == Depth::F32)
        split = narrow > value ? std::nextafter(narrow, -std::numeric_limits<float>::infinity()) : narrow;
    for (std::size_t side = 0; isFloat(depth) && side < 2; ++side) {
        const double largest = std::max(std::abs(split), std::abs(side == 0 ? range.lowest : range.highest));
        exponents.at(side) = largest > 0 ? 60 - std::ilogb(largest) : 0;
    }
}

long double SplitRule::sumOf(std::size_t side, std::int64_t upper, std::int64_t lower) const {
    return std::ldexp(std::ldexp(static_cast<long double>(upper), 31) + lower, -exponents.at(side));
}

SplitSums hostSplitSums(const Image& image, const SplitRule& rule) {
    SplitSums found;
    std::array<std::int64_t, 2> upper{};
    std::array<std::int64_t, 2> lower{};
    visitDepth(image.depth(), [&]<class T>(T) {
        for (int y = 0; y < image.height(); ++y) {
            const std::span<const T> row = image.row<T>(y);
            for (std::size_t x = 0; x < row.size(); ++x) {
                if (!std::isfinite(row[x]))
                    continue;
                const std::size_t side = row[x] > rule.split ? 1 : 0;
                const auto whole =
                    static_cast<std::int64_t>(std::ldexp(static_cast<double>(row[x]), rule.exponents.at(side)));
                ++found.counts.at(side);
                upper.at(side) += whole >> 31;
                lower.at(side) += whole & 0x7fffffff;
                if (const double step = stepBefore(row, x); step > 0)
                    found.smallestStep = std::min(found.smallestStep, step);
            }
        }
    });
    found.sums = {rule.sumOf(0, upper[0], lower[0]), rule.sumOf(1, upper[1], lower[1])};
    return found;
}

} // namespace umatscope
