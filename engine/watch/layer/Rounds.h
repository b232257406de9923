#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>

namespace umatscope {

/// Says which calls of one thread may belong to a wanted frame.
///
/// The frames are known only once the program has ended. Frame N starts with the Nth call from some place and ends
/// with the next call from there, so every such round is wanted, and `umatscope watch` picks from them.
class Rounds {
public:
    /// Notes a call from a place. `isWanted` says whether a round of that number, from 1, is wanted.
    bool begin(std::uint64_t place, const std::function<bool(std::uint64_t)>& isWanted);

private:
    struct Place {
        std::uint64_t calls = 0;
        /// The thread's count of calls at its latest call.
        std::uint64_t latest = 0;
        /// The stretch of overlapping rounds in which it was last wanted, and how often it was there.
        std::uint64_t stretch = 0;
        int wantedCalls = 0;
    };

    std::unordered_map<std::uint64_t, Place> m_places;
    /// By the place that began it, how many more calls each open round may take.
    std::unordered_map<std::uint64_t, std::uint64_t> m_openRounds;
    std::uint64_t m_calls = 0;
    std::uint64_t m_stretch = 0;
};

} // namespace umatscope
