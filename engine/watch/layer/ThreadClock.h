#pragma once

#include "engine/base/Stopwatch.h"

namespace umatscope {

/// The time as the watched thread would have had it without our repeats and pictures. It stands still during those, and
/// nothing that the thread does meanwhile is reported.
class ThreadClock {
public:
    static ThreadClock& current() {
        thread_local ThreadClock clock;
        return clock;
    }

    bool isPaused() const { return m_pausedAtMs != 0; }
    double ms() const { return (isPaused() ? m_pausedAtMs : nowMs()) - m_lostMs; }

    void setPaused(bool pauses) {
        m_lostMs += isPaused() ? nowMs() - m_pausedAtMs : 0;
        m_pausedAtMs = pauses ? nowMs() : 0;
    }

private:
    double m_pausedAtMs = 0;
    double m_lostMs = 0;
};

/// Pauses the thread's clock while it lives.
class UnseenWork {
public:
    UnseenWork() { ThreadClock::current().setPaused(true); }
    UnseenWork(const UnseenWork&) = delete;
    UnseenWork& operator=(const UnseenWork&) = delete;
    ~UnseenWork() { ThreadClock::current().setPaused(false); }
};

inline double threadMs() {
    return ThreadClock::current().ms();
}

} // namespace umatscope
