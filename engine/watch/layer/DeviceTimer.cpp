#include "engine/watch/layer/DeviceTimer.h"

#include "engine/platform/Guest.h"
#include "engine/watch/layer/Caller.h"
#include "engine/watch/layer/Reporter.h"

#include <thread>

namespace umatscope {
namespace {

DeviceTimer*& currentTimer() {
    static auto* timer = new DeviceTimer;
    return timer;
}

std::optional<CommandCompleted> completionOf(cl_command_queue queue, cl_event event) {
    const auto status = queried<cl_int>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status > CL_COMPLETE)
        return std::nullopt;
    const auto time = [event](cl_profiling_info moment) {
        return queried<cl_ulong>(driver().clGetEventProfilingInfo, event, moment);
    };
    return CommandCompleted{numberOf(queue),
                            status,
                            time(CL_PROFILING_COMMAND_QUEUED),
                            time(CL_PROFILING_COMMAND_SUBMIT),
                            time(CL_PROFILING_COMMAND_START),
                            time(CL_PROFILING_COMMAND_END)};
}

} // namespace

DeviceTimer& DeviceTimer::instance() {
    return *currentTimer();
}

void DeviceTimer::startAfresh() {
    currentTimer() = new DeviceTimer;
}

void DeviceTimer::follow(std::uint64_t call, cl_command_queue queue, cl_event event) {
    // Only now, so that it runs before the driver's own clean-up.
    std::call_once(m_exitPrepared, [this] { m_reportsAtExit = callAtExit([] { instance().stopForGood(); }); });
    if (hasExitEndedThreads())
        return;
    const std::lock_guard lock(m_mutex);
    m_waiting[queue].push_back({call, event});
    ++m_recentCommands;
    if (!m_isPolling && !m_isExiting)
        startPolling();
}

void DeviceTimer::noteWaiting() {
    constexpr int fewCommands = 32;
    Reporter::instance().send(0, ThreadWaited{currentThread()});
    if (m_holdsFreedMemory.exchange(false) || m_recentCommands <= fewCommands || !m_reportsAtExit)
        reportCompleted();
}

void DeviceTimer::startPolling() {
    const auto run = [](void* self) -> void* {
        static_cast<DeviceTimer*>(self)->poll();
        return nullptr;
    };
    m_isPolling = startQuietThread(run, this);
}

/// For commands that the program does not wait for. The thread ends when there are none, so it keeps no process alive.
void DeviceTimer::poll() {
    for (;;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        {
            const std::lock_guard lock(m_mutex);
            m_isPolling = (m_recentCommands.exchange(0) > 0 || !m_waiting.empty()) && !m_isExiting;
            if (!m_isPolling)
                return;
        }
        reportCompleted();
    }
}

void DeviceTimer::stopForGood() {
    if (hasExitEndedThreads())
        return;
    reportCompleted();
    const std::lock_guard reporting(m_reporting);
    const std::lock_guard lock(m_mutex);
    m_isExiting = true;
}

std::optional<std::pair<cl_command_queue, DeviceTimer::Command>> DeviceTimer::oldestFrom(cl_command_queue queue) {
    const std::lock_guard lock(m_mutex);
    const auto found = m_waiting.lower_bound(queue);
    if (found == m_waiting.end() || m_isExiting)
        return std::nullopt;
    return std::pair(found->first, found->second.front());
}

void DeviceTimer::reportCompleted() {
    const std::unique_lock reporting(m_reporting, std::try_to_lock);
    if (!reporting || hasExitEndedThreads())
        return;
    for (cl_command_queue next = nullptr; const auto oldest = oldestFrom(next);) {
        const auto& [queue, command] = *oldest;
        const std::optional<CommandCompleted> completed = completionOf(queue, command.event);
        if (completed) {
            Reporter::instance().send(command.call, *completed);
            driver().clReleaseEvent(command.event);
        }
        const std::lock_guard lock(m_mutex);
        const auto commands = m_waiting.find(queue);
        if (completed) {
            commands->second.pop_front();
            if (commands->second.empty())
                m_waiting.erase(commands);
        } else if (std::next(commands) != m_waiting.end()) {
            next = std::next(commands)->first;
        } else {
            return;
        }
    }
}

} // namespace umatscope
