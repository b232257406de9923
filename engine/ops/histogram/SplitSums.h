#pragma once

#include "engine/image/Image.h"

#include <limits>

namespace umatscope {

/// The finite samples on both sides of a value: first those that are not above it, then those above.
struct SplitSums {
    std::array<std::uint64_t, 2> counts{};
    std::array<long double, 2> sums{};
    /// The smallest difference, other than none, between two finite floats that follow each other in a row.
    double smallestStep = std::numeric_limits<double>::infinity();

    long double mean(std::size_t side) const { return sums.at(side) / static_cast<long double>(counts.at(side)); }

    long double wholeMean() const { return (sums[0] + sums[1]) / static_cast<long double>(counts[0] + counts[1]); }
    bool operator==(const SplitSums&) const = default;
};

/// How the host and the kernel sum, which makes the result independent of the order and needs no doubles: each sample
/// is scaled to a whole number of up to 61 bits, whose upper and lower half are added up apart.
struct SplitRule {
    /// The highest value of the depth that is not above the split.
    double split;
    /// The power of two by which each side's samples are scaled.
    std::array<int, 2> exponents;

    /// `range` holds every finite sample, and `value` lies within it.
    SplitRule(Depth depth, const Range& range, double value);

    long double sumOf(std::size_t side, std::int64_t upper, std::int64_t lower) const;
};

/// For s32, f32 and f64.
SplitSums hostSplitSums(const Image& image, const SplitRule& rule);

} // namespace umatscope
