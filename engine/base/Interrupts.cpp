#include "engine/base/Interrupts.h"

#include <atomic>
#include <condition_variable>

namespace umatscope {
namespace {

constexpr std::array deferred{SIGINT, SIGTERM, SIGHUP};
std::atomic<int> noted;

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

} // namespace umatscope
