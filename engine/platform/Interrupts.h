#pragma once

#include "engine/platform/Files.h"
#include <array>
#include <atomic>
#include <thread>

namespace umatscope {

/// While it lives, Ctrl+C, a closed pipe and requests to end the process are only noted, so that work can clean up
/// after itself. Its destructor lets them take their usual effect.
class DeferredInterrupts {
public:
    DeferredInterrupts();
    DeferredInterrupts(const DeferredInterrupts&) = delete;
    DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
    ~DeferredInterrupts();

    static bool hasCome();
    /// It is asked to stop soon after one has come.
    std::stop_token token() const { return m_stop.get_token(); }

private:
    std::stop_source m_stop;
    std::jthread m_watcher;
    std::array<void (*)(int), 4> m_usual{};
};

/// If Ctrl+C gives a process that status, this one ends of it too, since only then does a shell end its loop.
void passOnInterrupt(int status);

/// From now on, an abort while `calls` is above 0 creates the file `mark`, prints `message` and ends with status 1.
void armCrashAlarm(const std::atomic<int>& calls, const Path& mark, const std::string& message);

} // namespace umatscope
