#pragma once

#include "engine/base/Stopwatch.h"
#include "engine/chain/Report.h"
#include "engine/image/Channel.h"
#include "gui/core/Failure.h"
#include "gui/core/history/CompileTotals.h"
#include "gui/core/history/EventHistory.h"

#include <QObject>

#include <deque>

namespace umatscope {

/// The pixels that a run worked on.
struct RunInput {
    QString image;
    int page = 1;
    std::string channel = "grey";
};

struct HistoryEntry {
    /// From 1, over all runs, including those that have been dropped.
    int number = 0;
    /// Since the window opened.
    double startMs = 0;
    RunInput input;
    /// Empty if the run failed.
    Report report;
    std::optional<Failure> failure;

    /// Of the headline kernel: "compiled", "disk", "memory", "host" or "failed".
    QString origin() const;

    /// Whether it is anything but the memory hit or host run of which a drag makes hundreds.
    bool isRare = false;
    /// Whether the run before it was on another device.
    bool changesDevice = false;
};

/// The runs so far. It is bounded, but common runs never push out the rare ones.
class History : public EventHistory {
    Q_OBJECT

public:
    static constexpr std::size_t capacity = 2000;

    using Entries = std::vector<std::shared_ptr<const HistoryEntry>>;

    void add(const RunInput& input, Report report);
    void addFailure(const RunInput& input, const Failure& failure);

    /// Completes the latest run, whose pixels are compared after it has been added.
    void noteComparison(const Comparison& comparison);

    /// What happened beside the runs, such as the compiles of a sweep.
    void addBackground(const std::vector<Event>& events);
    void clear();

    const Entries& entries() const { return m_entries; }
    /// The latest run whose program was not in memory, or null.
    const std::shared_ptr<const HistoryEntry>& lastMiss() const { return m_lastMiss; }
    /// When the window opened, by nowMs().
    double originMs() const { return m_opened.startMs(); }

    /// Both count since the last `clear`, and include what has been dropped.
    int runs() const { return m_runs; }
    const CompileTotals& totals() const { return m_totals; }

    /// At most `count` entries in order: the latest ones, with up to half of the room kept for older rare ones.
    Entries thinned(std::size_t count) const;

private:
    void append(HistoryEntry entry);

    void book(std::span<const Event> added, bool isBesideRuns);

    Stopwatch m_opened;
    Entries m_entries;
    std::shared_ptr<const HistoryEntry> m_lastMiss;
    int m_runs = 0;
    std::string m_device;
    CompileTotals m_totals;
};

} // namespace umatscope
