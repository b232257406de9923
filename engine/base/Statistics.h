#pragma once

#include "engine/base/Stopwatch.h"

#include <algorithm>
#include <vector>

namespace umatscope {

/// The value that `share` of the values lie below. There must be at least one.
inline double percentile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values.at(std::min(values.size() - 1, static_cast<std::size_t>(share * static_cast<double>(values.size()))));
}

inline double median(std::vector<double> values) {
    return percentile(std::move(values), 0.5);
}

/// The median of at least 3 calls, and of as many more as fit into a short while.
template <class TimeOnce>
double medianOf(const TimeOnce& timeOnce) {
    constexpr double enoughMs = 40;
    constexpr std::size_t enoughCalls = 101;
    std::vector<double> times;
    for (const Stopwatch spent; times.size() < 3 || (spent.ms() < enoughMs && times.size() < enoughCalls);)
        times.push_back(timeOnce());
    return median(times);
}

/// For a kernel that reads `bytes` and writes as many.
inline double gigabytesPerSecond(std::size_t bytes, double ms) {
    return ms > 0 ? 2 * static_cast<double>(bytes) / ms / 1e6 : 0;
}

} // namespace umatscope
