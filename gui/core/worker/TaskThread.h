#pragma once

#include <QObject>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace umatscope {

/// A thread that runs one task at a time, where the latest task wins. All but `deliver` is for the owner's thread.
class TaskThread : public QObject {
public:
    using Continuation = std::function<void()>;
    /// Runs on the thread and must not throw. What it returns runs on the owner's, unless the task was cancelled.
    using Task = std::function<Continuation(const std::stop_token&)>;

    TaskThread();
    ~TaskThread() override;

    /// Cancels what runs or waits, and queues `task`.
    void start(Task task);

    /// Asks the running task to stop, and drops the waiting one.
    void cancel();

    /// Returns once no task runs or waits, and what they captured has been released.
    void wait();

    /// For a running task: has `continuation` run on the owner's thread.
    void deliver(Continuation continuation);

private:
    void serve(const std::stop_token& shutdown);
    void runDelivered();

    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    Task m_waiting;
    bool m_running = false;
    std::stop_source m_stop;
    std::vector<Continuation> m_delivered;
    std::jthread m_thread;
};

} // namespace umatscope
