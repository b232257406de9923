#include "engine/platform/Interrupts.h"

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace umatscope {
namespace {

constexpr std::array deferred{SIGINT, SIGTERM, SIGHUP, SIGPIPE};
std::atomic<int> noted;

/// What the signal handler needs, which can reach nothing else. It is filled once and never freed.
struct Alarm {
    const std::atomic<int>& calls;
    std::string mark;
    std::string message;
};

std::atomic<const Alarm*> armed;

void onCrash(int signal) {
    if (const Alarm& alarm = *armed; alarm.calls > 0) {
        close(open(alarm.mark.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
        [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, alarm.message.data(), alarm.message.size());
        _exit(1);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

} // namespace

DeferredInterrupts::DeferredInterrupts() {
    for (std::size_t i = 0; i < deferred.size(); ++i) {
        m_usual.at(i) = std::signal(deferred.at(i), [](int signal) { noted = signal; });
        if (m_usual.at(i) == SIG_IGN)
            std::signal(deferred.at(i), SIG_IGN);
    }
    // A signal's handler may not run the callbacks of a stop.
    m_watcher = std::jthread([this](const std::stop_token& ended) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any pause;
        while (!ended.stop_requested() && !pause.wait_for(lock, ended, std::chrono::milliseconds(20), hasCome)) {
        }
        if (hasCome())
            m_stop.request_stop();
    });
}

DeferredInterrupts::~DeferredInterrupts() {
    for (std::size_t i = 0; i < deferred.size(); ++i)
        std::signal(deferred.at(i), m_usual.at(i));
    if (hasCome())
        std::raise(noted.exchange(0));
}

bool DeferredInterrupts::hasCome() {
    return noted != 0;
}

void passOnInterrupt(int status) {
    if (status == 128 + SIGINT)
        std::raise(SIGINT);
}

void armCrashAlarm(const std::atomic<int>& calls, const Path& mark, const std::string& message) {
    armed = new Alarm{calls, mark, message};
    for (const int signal : {SIGABRT, SIGBUS})
        std::signal(signal, onCrash);
}

} // namespace umatscope
