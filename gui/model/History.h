#pragma once

#include "engine/Report.h"
#include "gui/model/Failure.h"

#include <QElapsedTimer>
#include <QObject>

namespace umatscope {

struct HistoryEntry {
    /// From 1, over all runs, including those that have been dropped.
    int number = 0;
    /// Since the window opened.
    double startMs = 0;
    QString image;
    /// Empty if the run failed.
    Report report;
    std::optional<Failure> failure;

    /// "compiled", "disk", "memory", "host" or "failed".
    QString origin() const;

    /// Whether it is anything but the memory hit or host run of which a drag makes hundreds.
    bool isRare() const;
};

/// The runs so far. It is bounded, but common runs never push out the rare ones.
class History : public QObject {
    Q_OBJECT

public:
    static constexpr std::size_t capacity = 2000;

    using Entries = std::vector<std::shared_ptr<const HistoryEntry>>;

    struct Totals {
        int runs = 0;
        /// Builds, and the compiles that drivers hid in first launches.
        double compilingMs = 0;
        /// For each hit, what its program's compile took less what the look-up took.
        double savedMs = 0;
    };

    History() { m_clock.start(); }

    void add(const QString& image, Report report);
    void addFailure(const QString& image, const Failure& failure);

    /// Completes the latest run, whose pixels are compared after it has been added.
    void noteDifferences(std::size_t differingPixels);
    void clear();

    const Entries& entries() const { return m_entries; }
    const Totals& totals() const { return m_totals; }

    /// At most `count` entries in order: the latest ones, with up to half of the room kept for older rare ones.
    Entries thinned(std::size_t count) const;

signals:
    void changed();

private:
    void append(HistoryEntry entry);

    QElapsedTimer m_clock;
    Entries m_entries;
    Totals m_totals;
};

} // namespace umatscope
