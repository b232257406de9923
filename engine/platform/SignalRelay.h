#pragma once

#include "engine/platform/Handle.h"

#include <chrono>
#include <cstdint>

namespace umatscope {

/// Takes over this process's signals while it lives, so that the watched program gets each of them exactly once.
class SignalRelay {
public:
    SignalRelay();
    SignalRelay(const SignalRelay&) = delete;
    SignalRelay& operator=(const SignalRelay&) = delete;
    ~SignalRelay();

    /// See Spawn.
    std::uint64_t usuallyBlocked() const { return m_usuallyBlocked; }

    /// Waits at most that long for one, and passes it on unless `program` is 0. Tells whether it asks us to end.
    bool relay(std::chrono::milliseconds patience, int program);
    /// Whether Ctrl+C has been pressed in the terminal.
    bool wasInterrupted() const { return m_wasInterrupted; }

private:
    bool reachedTheGroup(int signal) const;

    std::uint64_t m_usuallyBlocked = 0;
    /// A signal does not say whether it was sent to our whole group, and so to the program too. This idle member of
    /// the group reports those that reach it.
    int m_witness = 0;
    Handle m_reports;
    bool m_wasInterrupted = false;
};

} // namespace umatscope
