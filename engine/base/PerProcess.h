#pragma once

#include "engine/platform/Process.h"

#include <atomic>
#include <memory>
#include <tuple>

namespace umatscope {

/// The one object of that type in this process, which is never destroyed. The child of a fork gets a new one, since
/// the threads that served its parent's are gone, and may have left its locks held.
template <class T>
T& perProcess() {
    struct Held {
        int generation;
        /// It stays within reach, so that no tool takes it for a leak.
        Held* ofParent;
        T object{};
    };
    static std::atomic<Held*> held;
    const int generation = forkGeneration();
    Held* known = held;
    if (known == nullptr || known->generation != generation) {
        std::unique_ptr<Held> made(new Held{generation, known});
        if (held.compare_exchange_strong(known, made.get()))
            known = made.release();
    }
    return known->object;
}

/// Owns an object that the child of a fork must neither use nor destroy, such as one that would call a driver.
template <class T>
class OfThisProcess {
public:
    OfThisProcess() = default;
    OfThisProcess(const OfThisProcess&) = delete;
    OfThisProcess& operator=(const OfThisProcess&) = delete;
    ~OfThisProcess() { reset({}); }

    /// Null in another process than the one that made it.
    T* get() const { return m_generation == forkGeneration() ? m_object.get() : nullptr; }
    void reset(std::unique_ptr<T> object) {
        if (get() == nullptr)
            std::ignore = m_object.release();
        m_object = std::move(object);
        m_generation = forkGeneration();
    }

private:
    std::unique_ptr<T> m_object;
    int m_generation = 0;
};

} // namespace umatscope
