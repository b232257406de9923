#pragma once

#include "engine/Pipeline.h"
#include "gui/model/Failure.h"
#include "gui/support/TaskThread.h"

#include <QTimer>

#include <deque>

namespace umatscope {

/// Runs the Pipeline on the one thread that owns OpenCL. Its own members and signals belong to the GUI thread.
/// The next piece of work starts only after the last result has been handled, so two result buffers are enough.
class EngineWorker : public QObject {
    Q_OBJECT

public:
    /// Runs on the engine's thread. What it returns runs on the GUI thread.
    using Work = std::function<TaskThread::Continuation(Pipeline&)>;

    using FailureHandler = std::function<void(const Failure&)>;

    /// Starts the drivers in the background.
    explicit EngineWorker(const Storage& storage);

    /// Waits for the call that the driver is in, since a compile cannot be interrupted.
    ~EngineWorker() override;

    /// Replaces the request that waits, if there is one. Every request that starts also ends in a signal.
    void submit(Request request);

    /// Queues work that is never dropped and goes before any request.
    void post(Work work);

    /// Queues one step of a long job. It runs only while no request waits and the sliders have come to rest.
    /// If it throws, `onFailure` runs on the GUI thread.
    void postStep(Work step, FailureHandler onFailure);

    /// Ends the edited kernel that runs, and drops a request for one that waits.
    void stopEditedKernel();

    /// Whether a request runs or waits.
    bool hasRequest() const { return m_waiting.has_value() || m_runsRequest; }

    /// What the engine is waiting for, or empty.
    const QString& activity() const { return m_activity; }

signals:
    void devicesFound(const umatscope::DeviceList& devices);
    void finished(const umatscope::Request& request, const umatscope::Outcome& outcome);
    void failed(const umatscope::Request& request, const umatscope::Failure& failure);
    void workFailed(const umatscope::Failure& failure);
    void activityChanged();

private:
    void startNext();
    void startRequest(Request request);
    void start(Work work, FailureHandler onFailure);
    void setActivity(const QString& text);

    std::unique_ptr<Pipeline> m_pipeline;
    std::deque<Work> m_posted;
    std::deque<std::pair<Work, FailureHandler>> m_steps;
    /// Active shortly after a request, when the next one is likely and a step could hold it up for a whole compile.
    QTimer m_dragging;
    std::optional<Request> m_waiting;
    std::stop_source m_stop;
    bool m_busy = false;
    bool m_runsRequest = false;
    QString m_activity;
    TaskThread m_thread;
};

} // namespace umatscope
