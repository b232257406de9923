#pragma once

#include "engine/trace/Event.h"

#include <deque>
#include <functional>

namespace umatscope {

/// Says what one thread was waiting for. A call that enqueues a kernel returns at once, and a later one pays for it.
class Waits {
public:
    /// A part of a wait, and the call whose command took it.
    struct Share {
        std::uint64_t call = 0;
        std::uint32_t line = 0;
        double ms = 0;
        enum class Cause : std::uint8_t { Compile, Kernel, Transfer } cause{};
    };
    using Charge = std::function<void(const Share&)>;

    /// Takes the thread's launches and transfers in their order. Gives how much of the event's own time was a wait.
    double add(const Event& command, std::uint64_t call, std::uint32_t line, const Charge& charge);

    /// The waits that have been charged elsewhere and began before that moment. Each is given once.
    double takeUntil(double ms);

private:
    /// The time for which the queue was busy with one command.
    struct Turn {
        std::uint64_t call;
        std::uint32_t line;
        double fromMs;
        double compiledMs;
        double endMs;
        bool isTransfer;
    };

    double wait(double startMs, double endMs, const Charge& charge);

    std::deque<Turn> m_turns;
    /// Their starts, and what has been charged of them.
    std::deque<std::pair<double, double>> m_charged;
};

} // namespace umatscope
