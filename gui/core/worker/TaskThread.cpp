#include "gui/core/worker/TaskThread.h"

#include <utility>

namespace umatscope {

TaskThread::TaskThread() : m_thread([this](const std::stop_token& shutdown) { serve(shutdown); }) {}

TaskThread::~TaskThread() {
    cancel();
}

void TaskThread::start(Task task) {
    cancel();
    const std::scoped_lock lock(m_mutex);
    m_stop = {};
    m_waiting = std::move(task);
    m_changed.notify_all();
}

void TaskThread::cancel() {
    const std::scoped_lock lock(m_mutex);
    m_stop.request_stop();
    m_waiting = nullptr;
}

void TaskThread::wait() {
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [this] { return !m_running && !m_waiting; });
}

void TaskThread::deliver(Continuation continuation) {
    const std::scoped_lock lock(m_mutex);
    m_delivered.push_back(std::move(continuation));
    QMetaObject::invokeMethod(this, &TaskThread::runDelivered, Qt::QueuedConnection);
}

void TaskThread::runDelivered() {
    std::unique_lock lock(m_mutex);
    const std::vector<Continuation> delivered = std::exchange(m_delivered, {});
    lock.unlock();
    for (const Continuation& continuation : delivered)
        continuation();
}

void TaskThread::serve(const std::stop_token& shutdown) {
    std::unique_lock lock(m_mutex);
    while (m_changed.wait(lock, shutdown, [this] { return static_cast<bool>(m_waiting); })) {
        Task task = std::exchange(m_waiting, nullptr);
        const std::stop_token stop = m_stop.get_token();
        m_running = true;
        lock.unlock();
        Continuation continuation = task(stop);
        task = nullptr;
        deliver([stop, continuation = std::move(continuation)] {
            if (continuation && !stop.stop_requested())
                continuation();
        });
        lock.lock();
        m_running = false;
        m_changed.notify_all();
    }
}

} // namespace umatscope
