#include "engine/watch/profile/Waits.h"

namespace umatscope {

double Waits::add(const Event& command, std::uint64_t call, std::uint32_t line, const Charge& charge) {
    while (!m_turns.empty() && m_turns.front().endMs < command.startMs)
        m_turns.pop_front();
    const double deviceStartMs = command.startMs + command.deviceDelayMs;
    // A call that returned before its command started has not waited.
    const bool hasBlocked = command.hostEndMs() >= deviceStartMs;
    const double waitedMs = hasBlocked ? wait(command.startMs, deviceStartMs, charge) : 0;

    const double fromMs = m_turns.empty() ? command.startMs : std::max(command.startMs, m_turns.back().endMs);
    m_turns.push_back({call, line, fromMs, command.driverMs > 0 ? std::max(fromMs, deviceStartMs) : fromMs,
                       std::max(fromMs, deviceStartMs + std::max(0.F, command.deviceMs)), command.isTransfer()});
    if (const EventNotes* notes = command.notes.get(); notes != nullptr && notes->waitMs > 0)
        wait(notes->waitStartMs, notes->waitStartMs + notes->waitMs, charge);
    return waitedMs;
}

double Waits::wait(double startMs, double endMs, const Charge& charge) {
    using enum Share::Cause;
    double chargedMs = 0;
    for (const Turn& turn : m_turns) {
        if (turn.fromMs >= endMs)
            break;
        for (const auto& [fromMs, untilMs, cause] :
             {std::tuple{turn.fromMs, turn.compiledMs, Compile},
              {turn.compiledMs, turn.endMs, turn.isTransfer ? Transfer : Kernel}}) {
            if (const double ms = std::min(endMs, untilMs) - std::max(startMs, fromMs); ms > 0) {
                charge({turn.call, turn.line, ms, cause});
                chargedMs += ms;
            }
        }
    }
    if (chargedMs > 0)
        m_charged.emplace_back(startMs, chargedMs);
    return chargedMs;
}

double Waits::takeUntil(double ms) {
    double takenMs = 0;
    for (; !m_charged.empty() && m_charged.front().first < ms; m_charged.pop_front())
        takenMs += m_charged.front().second;
    return takenMs;
}

} // namespace umatscope
