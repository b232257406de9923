#pragma once

#include "engine/watch/Summary.h"
#include "engine/watch/WatchFolder.h"
#include "engine/watch/record/RecordFile.h"
#include "engine/watch/snapshot/Snapshot.h"
#include "gui/core/history/EventHistory.h"
#include "gui/program/ProgramOutput.h"

#include <QObject>
#include <QTemporaryFile>
#include <QTimer>

namespace umatscope {

/// A record in the window: one that is being written, or one from earlier. It is read a little at a time, so that the
/// window stays live, and `changed` comes a few times a second at most.
class Watch : public EventHistory {
    Q_OBJECT
public:
    /// All three throw Error.
    /// It also takes a snapshot.
    static std::unique_ptr<Watch> ofRecord(const Path& record);
    /// Joins the watch that `umatscope watch --window` has begun.
    static std::unique_ptr<Watch> ofFolder(const Path& folder);
    /// The program runs under a process of its own, and outlives this object.
    static std::unique_ptr<Watch> start(const WatchOrder& order);
    ~Watch() override;

    /// Its command is empty for a record from earlier.
    const WatchState& state() const { return m_state; }
    bool isLive() const { return m_folder != nullptr; }
    /// Only of one that is live.
    const WatchFolder& folder() const { return *m_folder; }
    /// It has also ended while its trials run.
    bool hasProgramEnded() const { return m_state.hasEnded || m_state.isTrying; }
    /// Whether the program has ended and all is read.
    bool isComplete() const { return m_isComplete; }
    /// Whether reading has stopped before the end.
    bool isDamaged() const { return m_isDamaged; }
    /// Asks the program and its children to end. The second time, it kills them.
    void stop();
    bool isStopping() const { return isLive() && m_folder->stopsAsked() > 0; }

    /// For a program that has started. `failed` follows if they are too long.
    void changeOrders(const std::function<void(Orders&)>& change);
    /// Has the running program use that text from now on, or without one its own kernel again. Throws Error.
    void replace(std::optional<Replacement> replacement);

    /// For running the program again with the kernels that it ran last, and without captures and pictures.
    WatchOrder nextOrder() const;
    /// Null until the record has been opened.
    const Summary* summary() const { return m_summary ? &*m_summary : nullptr; }
    /// Without its record. Its frame is 0 unless one has been opened, or the program has saved one.
    const Snapshot& snapshot() const { return m_snapshot; }
    /// Empty, with a failure, if the record has been changed meanwhile.
    EventDetails detailsOf(const Event& event);

    /// For running the program again, to save the launch of that index. For one that still runs, and may have run for
    /// long, it is the first such launch.
    WatchOrder orderCapturing(std::size_t launch, const Path& file) const;

signals:
    void captured(const umatscope::Path& file);
    void printed(const QString& text);
    void noticed(const QString& message);
    void failed(const QString& message);

private:
    Watch();

    void advance();
    void followFolder();
    /// Tells whether there is more to read at once.
    bool readRecord();
    void openRecord();
    void take(const Event& event);
    void complete();

    std::unique_ptr<WatchFolder> m_folder;
    std::optional<ProgramOutput> m_output;
    WatchState m_state;
    std::optional<RecordFile> m_file;
    std::optional<Summary> m_summary;
    Snapshot m_snapshot;
    QTemporaryFile m_snapshotsRecord;
    /// It starts beyond the numbers that a command line can have used.
    std::uint64_t m_replacements = 1U << 20U;
    /// What the window has put in place of the order's replacements.
    std::optional<std::vector<Replacement>> m_swappedIn;
    bool m_isDamaged = false;
    bool m_isComplete = false;
    QTimer m_next;
    QTimer m_announcement;
};

/// Whether a file is meant as a record or a snapshot.
bool isOfWatch(const Path& path);

} // namespace umatscope
