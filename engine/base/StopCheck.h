#pragma once

#include "engine/base/Stopwatch.h"
#include "engine/platform/Error.h"

#include <stop_token>

namespace umatscope {

/// Ends long work that is no longer wanted. Short work is let finish, so that a drag goes on showing results.
class StopCheck {
public:
    explicit StopCheck(std::stop_token stop) : m_stop(std::move(stop)) {}

    /// For work that can tell how much of it is left.
    void throwIfStopped(double remainingMs) const {
        if (remainingMs > shortMs && m_stop.stop_requested())
            throw Error("the run was stopped");
    }

    /// For work that cannot, and so may take as long again.
    void throwIfStopped() const {
        if (m_stop.stop_requested())
            throwIfStopped(m_stopwatch.ms());
    }

private:
    static constexpr double shortMs = 200;

    std::stop_token m_stop;
    Stopwatch m_stopwatch;
};

} // namespace umatscope
