#pragma once

#include <array>
#include <csignal>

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

private:
    std::array<void (*)(int), 3> m_usual{};
};

} // namespace umatscope
