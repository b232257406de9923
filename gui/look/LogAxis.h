#pragma once

#include <algorithm>
#include <cmath>

namespace umatscope {

/// Times on a logarithmic axis from 10 µs to 10 s, which holds a memory hit and a cold compile in one picture.
struct LogAxis {
    static constexpr int lowestDecade = -2;
    static constexpr int highestDecade = 4;

    /// From 0 to 1.
    static double shareOf(double ms) {
        return ms > 0 ? std::clamp((std::log10(ms) - lowestDecade) / (highestDecade - lowestDecade), 0.0, 1.0) : 0;
    }
};

} // namespace umatscope
