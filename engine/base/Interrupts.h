#pragma once

#include <array>
#include <csignal>
#include <thread>

namespace umatscope {

/// While it lives, Ctrl+C and requests to end the process are only noted, so that work can clean up after itself.
/// Its destructor lets them take their usual effect.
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
    std::array<void (*)(int), 3> m_usual{};
};

} // namespace umatscope
