#pragma once

#include "engine/watch/layer/Driver.h"

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <optional>

namespace umatscope {

/// Reports the device's times of enqueued commands once they are complete. It never waits for one.
class DeviceTimer {
public:
    static DeviceTimer& instance();
    /// For the child of a fork, where the parent's events mean nothing.
    static void startAfresh();

    /// Takes over one reference to the event.
    void follow(std::uint64_t call, cl_command_queue queue, cl_event event);

    /// Call it whenever the program has waited, so that a crash or an _exit right afterwards loses no time. Asking
    /// NVIDIA's driver takes 6 µs a command, so those of a busy program are left to a thread of ours.
    void noteWaiting();

    /// An event keeps its buffers alive, so the next wait has to let go of the events, or the program gets new memory
    /// where it would have got the freed one.
    void noteFreeing() { m_holdsFreedMemory = true; }

    /// Reports what is complete. The driver is never called again afterwards.
    void stopForGood();

private:
    struct Command {
        std::uint64_t call;
        cl_event event;
    };

    void reportCompleted();
    void startPolling();
    void poll();
    std::optional<std::pair<cl_command_queue, Command>> oldestFrom(cl_command_queue queue);

    /// Never held during a call of the driver.
    std::mutex m_mutex;
    std::map<cl_command_queue, std::deque<Command>> m_waiting;
    /// The commands since that thread last looked.
    std::atomic<int> m_recentCommands = 0;
    std::atomic<bool> m_holdsFreedMemory = false;
    bool m_isPolling = false;
    bool m_isExiting = false;
    std::once_flag m_exitPrepared;
    /// Without that, the last commands' times would be lost, so every wait reports.
    std::atomic<bool> m_reportsAtExit = false;
    /// Held by the one thread that is reporting.
    std::mutex m_reporting;
};

} // namespace umatscope
