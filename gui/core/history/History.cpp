#include "gui/core/history/History.h"

#include "gui/core/Format.h"

namespace umatscope {

QString HistoryEntry::origin() const {
    return failure ? "failed" : report.headline() != nullptr ? qs(name(report.headline()->lookup.origin)) : "host";
}

void History::book(std::span<const Event> added, bool isBesideRuns) {
    m_totals.add(added);
    for (Event event : added) {
        event.startMs -= originMs();
        event.thread = !isBesideRuns ? 1 : event.kind < Event::Kind::Binary ? 2 : 3;
        addEvent(event);
    }
    // The older half goes, but for some of its costly events.
    if (constexpr std::size_t mostEvents = 10 * capacity; events().size() > mostEvents) {
        const bool keepsCostly = std::ranges::count_if(events(), &Event::isCostly) < std::ssize(events()) / 4;
        dropEvents([keepsCostly, middleMs = events()[mostEvents / 2].startMs](const Event& event) {
            return event.startMs < middleMs && !(keepsCostly && event.isCostly());
        });
    }
}

void History::add(const RunInput& input, Report report) {
    book(report.trace.events, false);
    report.histogram.reset();
    report.selected.capture.reset();
    for (StepReport& done : report.steps) {
        done.buffers.reset();
        done.step.values.unset(key::input);
        if (done.details)
            done.details = done.details->withoutTexts();
    }
    append({.startMs = report.trace.startMs - originMs(), .input = input, .report = std::move(report)});
}

void History::addFailure(const RunInput& input, const Failure& failure) {
    append({.startMs = m_opened.ms(), .input = input, .failure = failure});
}

void History::addBackground(const std::vector<Event>& events) {
    book(events, true);
    emit changed();
}

void History::noteComparison(const Comparison& comparison) {
    if (m_entries.empty())
        return;
    auto completed = std::make_shared<HistoryEntry>(*m_entries.back());
    completed->report.comparison = comparison;
    m_entries.back() = std::move(completed);
    emit changed();
}

void History::append(HistoryEntry entry) {
    entry.number = ++m_runs;
    if (!entry.failure)
        entry.changesDevice =
            std::exchange(m_device, entry.report.device.identity()) != entry.report.device.identity() &&
            entry.number > 1;
    entry.isRare =
        entry.failure || entry.changesDevice || std::ranges::any_of(entry.report.trace.events, &Event::isCostly);
    m_entries.push_back(std::make_shared<const HistoryEntry>(std::move(entry)));
    if (const KernelRun* run = m_entries.back()->report.headline();
        run != nullptr && run->lookup.origin != Origin::Memory)
        m_lastMiss = m_entries.back();
    if (m_entries.size() > capacity)
        m_entries = thinned(capacity);
    emit changed();
}

void History::clear() {
    m_entries.clear();
    m_lastMiss.reset();
    dropEvents([](const Event&) { return true; });
    m_runs = 0;
    m_totals = {};
    emit changed();
}

History::Entries History::thinned(std::size_t count) const {
    auto olderRare = static_cast<std::size_t>(std::ranges::count_if(m_entries, &HistoryEntry::isRare));
    Entries kept;
    for (auto entry = m_entries.rbegin(); entry != m_entries.rend() && kept.size() < count; ++entry) {
        const bool rare = (*entry)->isRare;
        olderRare -= rare ? 1 : 0;
        if (rare || kept.size() + std::min(olderRare, count / 2) < count)
            kept.push_back(*entry);
    }
    std::ranges::reverse(kept);
    return kept;
}

} // namespace umatscope
