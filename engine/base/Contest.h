#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace umatscope {

/// The times of two ways to do one job, measured in turns so that a changing load meets both alike.
struct Contest {
    enum class Verdict : std::uint8_t { NoDifference, Faster, Slower };

    /// Both are medians.
    double ms = 0;
    double baselineMs = 0;
    Verdict verdict = Verdict::NoDifference;

    /// Each has one time for each round. A difference counts if chance explains it less than once in a hundred
    /// contests, and if it is larger than what the placing of code and buffers in memory can cause.
    static Contest of(const std::vector<double>& times, const std::vector<double>& baseline);
};

/// "no difference", "faster" or "slower".
std::string_view name(Contest::Verdict verdict);

} // namespace umatscope
