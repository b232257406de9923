#pragma once

#include "engine/watch/WatchedEvent.h"

#include <map>

namespace umatscope {

/// Finds where an image left the device for work on the CPU.
class Detours {
public:
    struct Total {
        std::uint64_t count = 0;
        std::uint64_t bytesDown = 0;
        std::uint64_t bytesUp = 0;
        /// From each one's first transfer to the end of its last.
        double ms = 0;
    };

    explicit Detours(const TextTable& texts) : m_texts(texts) {}

    void add(const WatchedEvent& event);
    /// Until then, each thread's latest call may still launch something.
    void finish();

    /// By function: its calls that downloaded and launched nothing.
    const std::map<TextId, Total>& fallbacks() const { return m_fallbacks; }
    /// By the kernels before and after, for transfers that the program makes itself, or in no known function.
    const std::map<std::pair<TextId, TextId>, Total>& roundTrips() const { return m_roundTrips; }

private:
    struct Transfers {
        std::uint64_t bytesDown = 0;
        std::uint64_t bytesUp = 0;
        double startMs = 0;
        double endMs = 0;
        bool hasReturned = false;

        void add(const WatchedEvent& transfer);
        void addTo(Total& total) const;
    };
    struct Thread {
        TextId function{};
        std::uint32_t call = 0;
        bool hasLaunched = false;
        Transfers ofCall;
        TextId lastKernel{};
        Transfers sinceLaunch;
    };

    void endCall(Thread& thread);
    void noteLaunch(Thread& thread, TextId kernel);

    const TextTable& m_texts;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Thread> m_threads;
    /// The kernels in the order of their first launch.
    std::map<TextId, std::size_t> m_rank;
    std::map<TextId, Total> m_fallbacks;
    std::map<std::pair<TextId, TextId>, Total> m_roundTrips;
};

} // namespace umatscope
