#include "gui/model/History.h"

#include "gui/support/Format.h"

namespace umatscope {

QString HistoryEntry::origin() const {
    return failure ? "failed" : report.kernel ? qs(name(report.kernel->lookup.origin)) : "host";
}

bool HistoryEntry::isRare() const {
    return failure ||
           (report.kernel && (report.kernel->lookup.origin != Origin::Memory || report.kernel->launch.hidCompile));
}

void History::add(const QString& image, Report report) {
    if (const auto& run = report.kernel) {
        if (run->lookup.origin == Origin::Compiled)
            m_totals.compilingMs += run->lookup.ms;
        else
            m_totals.savedMs += run->lookup.compileMs - run->lookup.ms;
        if (run->launch.hidCompile)
            m_totals.compilingMs += run->launch.hostMs - run->launch.kernelMs;
    }
    if (const auto& counted = report.histogram;
        report.ms.histogram > 0 && counted->lookup && counted->lookup->origin == Origin::Compiled)
        m_totals.compilingMs += counted->lookup->ms;
    report.histogram.reset();
    append({.image = image, .report = std::move(report)});
}

void History::addFailure(const QString& image, const Failure& failure) {
    append({.image = image, .failure = failure});
}

void History::noteDifferences(std::size_t differingPixels) {
    if (m_entries.empty())
        return;
    auto completed = std::make_shared<HistoryEntry>(*m_entries.back());
    completed->report.differingPixels = differingPixels;
    m_entries.back() = std::move(completed);
    emit changed();
}

void History::append(HistoryEntry entry) {
    entry.number = ++m_totals.runs;
    const double previousEnd = m_entries.empty() ? 0 : m_entries.back()->startMs + m_entries.back()->report.ms.total;
    entry.startMs = std::max(previousEnd, static_cast<double>(m_clock.nsecsElapsed()) / 1e6 - entry.report.ms.total);
    m_entries.push_back(std::make_shared<const HistoryEntry>(std::move(entry)));
    if (m_entries.size() > capacity)
        m_entries = thinned(capacity);
    emit changed();
}

void History::clear() {
    m_entries.clear();
    m_totals = {};
    emit changed();
}

History::Entries History::thinned(std::size_t count) const {
    auto olderRare = static_cast<std::size_t>(std::ranges::count_if(m_entries, &HistoryEntry::isRare));
    Entries kept;
    for (auto entry = m_entries.rbegin(); entry != m_entries.rend() && kept.size() < count; ++entry) {
        const bool rare = (*entry)->isRare();
        olderRare -= rare ? 1 : 0;
        if (rare || kept.size() + std::min(olderRare, count / 2) < count)
            kept.push_back(*entry);
    }
    std::ranges::reverse(kept);
    return kept;
}

} // namespace umatscope
