#pragma once

#include <csignal>
#include <cstdint>

namespace umatscope {

// Between a set of signals and a bit for each, from signal 1.

inline sigset_t signalSetOf(std::uint64_t bits) {
    sigset_t set;
    sigemptyset(&set);
    for (int signal = 1; bits != 0; ++signal, bits >>= 1U) {
        if ((bits & 1U) != 0)
            sigaddset(&set, signal);
    }
    return set;
}

inline std::uint64_t bitsOf(const sigset_t& set) {
    std::uint64_t bits = 0;
    for (int signal = 64; signal >= 1; --signal)
        bits = 2 * bits + (sigismember(&set, signal) == 1 ? 1 : 0);
    return bits;
}

} // namespace umatscope
