#include "engine/base/Interrupts.h"

#include <atomic>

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
