#pragma once

#include "engine/trace/Event.h"

#include <map>

namespace umatscope {

/// Finds where an image left the device for work on the CPU. The events' facts must outlive it.
class Detours {
public:
    struct Total {
        std::uint64_t count = 0;
        std::uint64_t bytesDown = 0;
        std::uint64_t bytesUp = 0;
        /// From each one's first transfer to the end of its last.
        double ms = 0;
    };

    void add(const Event& event);
    /// Until then, each thread's latest call may still launch something.
    void finish();

    /// By function: its calls that downloaded and launched nothing.
    const std::map<std::string_view, Total>& fallbacks() const { return m_fallbacks; }
    /// By the kernels before and after, for transfers that the program makes itself, or in no known function.
    const std::map<std::pair<std::string_view, std::string_view>, Total>& roundTrips() const { return m_roundTrips; }

private:
    struct Transfers {
        std::uint64_t bytesDown = 0;
        std::uint64_t bytesUp = 0;
        double startMs = 0;
        double endMs = 0;
        bool hasReturned = false;

        void add(const Event& transfer);
        void addTo(Total& total) const;
    };
    struct Thread {
        std::string_view function;
        std::uint32_t call = 0;
        bool hasLaunched = false;
        Transfers ofCall;
        std::string_view lastKernel;
        Transfers sinceLaunch;
    };

    void endCall(Thread& thread);
    void noteLaunch(Thread& thread, std::string_view kernel);

    std::map<std::pair<std::uint32_t, std::uint32_t>, Thread> m_threads;
    /// The kernels in the order of their first launch.
    std::map<std::string_view, std::size_t> m_rank;
    std::map<std::string_view, Total> m_fallbacks;
    std::map<std::pair<std::string_view, std::string_view>, Total> m_roundTrips;
};

} // namespace umatscope
