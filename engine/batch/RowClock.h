#pragma once

#include "engine/base/ScopeExit.h"
#include "engine/base/Stopwatch.h"
#include "engine/batch/RunRow.h"

namespace umatscope {

/// Divides all the time of a batch's thread among its rows.
class RowClock {
public:
    // Each calls `work`, and counts its time for the next row that is closed.
    template <class Work>
    auto starting(const Work& work) {
        return counting(m_open.start, work);
    }
    template <class Work>
    auto reading(const Work& work) {
        return counting(m_open.read, work);
    }
    template <class Work>
    auto saving(const Work& work) {
        return counting(m_open.save, work);
    }

    /// Adds the time since the row before.
    void close(RowTimes& times) {
        const double now = nowMs();
        times = {m_open.start, m_open.read, m_open.save + times.save, now - std::exchange(m_startMs, now)};
        m_open = {};
    }

private:
    template <class Work>
    static auto counting(double& ms, const Work& work) {
        const ScopeExit count([&ms, stopwatch = Stopwatch()] { ms += stopwatch.ms(); });
        return work();
    }

    double m_startMs = nowMs();
    RowTimes m_open;
};

} // namespace umatscope
