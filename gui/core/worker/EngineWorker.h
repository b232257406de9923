#pragma once

#include "engine/chain/Engine.h"
#include "gui/core/Failure.h"
#include "gui/core/worker/TaskThread.h"

#include <QTimer>

#include <deque>

namespace umatscope {

/// Schedules work on the one thread that owns OpenCL. Its own members and signals belong to the GUI thread.
/// The next piece of work starts only after the last one's result has been handled.
class EngineWorker : public QObject {
    Q_OBJECT

public:
    /// Runs on the engine's thread. What it returns runs on the GUI thread.
    using Work = std::function<TaskThread::Continuation(Engine&)>;
    using FailureHandler = std::function<void(const Failure&)>;

    struct Job {
        Work work;
        /// Runs on the GUI thread if `work` throws. Without it, `workFailed` is emitted.
        FailureHandler onFailure;
        /// What the user is told while it runs.
        QString activity;
    };

    /// In each, only the latest job that has not started counts.
    enum class Slot : std::uint8_t { Run, Frame, Cursor, Share, Pick, Zoom, Thumbnails };

    /// Starts the drivers in the background.
    explicit EngineWorker(const Storage& storage);

    /// Waits for the call that the driver is in, since a compile cannot be interrupted, and briefly for the disk cache.
    ~EngineWorker() override;

    /// Queues a job that is never dropped and goes before any other.
    void post(Job job);

    /// Replaces the job that waits in that slot. The slots take turns.
    void submit(Slot slot, Job job);
    void drop(Slot slot);

    /// Queues one step of a long job. It runs only while nothing else waits and the sliders have come to rest.
    /// New programs are stored once no step is left either.
    void postStep(Job job);

    bool isWaiting(Slot slot) const;
    /// Whether a job of that slot runs or waits.
    bool has(Slot slot) const { return m_runningSlot == slot || isWaiting(slot); }
    /// Whether the same holds for any slot or a posted job.
    bool hasUrgentWork() const { return m_runsUrgent || !m_posted.empty() || !m_slots.empty(); }

    /// What the engine is waiting for, or empty.
    const QString& activity() const { return m_activity; }

signals:
    void devicesFound(const umatscope::DeviceList& devices);
    void workFailed(const umatscope::Failure& failure);
    void activityChanged();
    /// See Recorder::takeBackground.
    void traced(const std::vector<umatscope::Event>& events);
    void noticed(const QString& notice);

private:
    void startNext();
    void start(Job job);
    void setActivity(const QString& text);

    std::unique_ptr<Engine> m_engine;
    std::deque<Job> m_posted;
    std::deque<std::pair<Slot, Job>> m_slots;
    std::deque<Job> m_steps;
    /// Active shortly after a move, when the next one is likely and a step could hold it up for a whole compile.
    QTimer m_dragging;
    bool m_busy = false;
    bool m_runsUrgent = false;
    bool m_hasUnstored = false;
    std::optional<Slot> m_runningSlot;
    QString m_activity;
    QString m_jobActivity;
    TaskThread m_thread;
};

} // namespace umatscope
