// The part of FrameRun that turns the recorded events into each step's time, kernels and reasons for reuse.

#include "engine/chain/FrameRun.h"
#include "engine/chain/ReuseReason.h"

namespace umatscope {

std::span<Event> FrameRun::eventsOf(const Output& output) const {
    return m_context.recorder.since(output.marks.first).first(output.marks.second - output.marks.first);
}

/// A step lasts until the host or its last kernel has ended. Steps overlap where kernels are queued, and that time
/// counts for the earlier one.
void FrameRun::timeFrom(std::size_t first) {
    double busyUntilMs = 0;
    for (Output& output : std::span(m_outputs).subspan(first)) {
        const double startMs = std::max(output.startMs, busyUntilMs);
        busyUntilMs = std::max(startMs, output.endMs);
        for (const Event& event : eventsOf(output))
            busyUntilMs = std::max(busyUntilMs, event.endMs());
        output.report.ms = busyUntilMs - startMs;
    }
}

/// Gives the step its kernels, with the reason for each that the cache could only call "same program".
void FrameRun::explain(std::size_t step) {
    StepReport& done = m_outputs[step].report;
    const std::span<Event> events = eventsOf(m_outputs[step]);

    if (done.step.operation->stage == Stage::Choose)
        return;
    const bool isNewImage =
        m_context.previous.empty() || m_context.previous.front().inputSerial != m_held.plane()->serial();
    for (Event& event : events) {

        if (event.lookup() == nullptr || !event.lookup()->sameProgram)
            continue;
        EventFacts& facts = event.amendFacts();
        auto& lookup = std::get<Lookup>(facts.details);
        facts.reason = lookup.reason = reuseReason(m_context.previous, step, done, lookup, isNewImage);
    }
    done.kernels = kernelsOf(events);
    // A value that was chosen on the device reached its kernel in a buffer.
    for (KernelRun& run : done.kernels) {
        for (Argument& argument : run.launch.arguments) {
            if (step > 0 && argument.isSetting && argument.isBuffer && m_outputs[step - 1].chosen.has(argument.name))
                argument.value = valueText(m_outputs[step - 1].chosen[argument.name]);
        }
    }
}

} // namespace umatscope
