#pragma once

#include "engine/watch/profile/Profile.h"
#include <vector>

namespace umatscope {

/// The loop of a thread that takes its time, as the repeating calls show it.
struct MainLoop {
    /// A call from this line starts a round, once most of the lines that run as often have had their turn. A program
    /// can take each step for all planes of a frame before the next step.
    std::uint32_t startingLine = 0;
    std::vector<std::uint32_t> linesOfEachRound;
    /// The indices of the first call of its first round, and of the call after its last whole round.
    std::uint64_t firstCall = 0;
    std::uint64_t endCall = 0;
};

/// The thread whose calls work longest. Reading, showing and waiting for a key are no work.
std::uint32_t busiestThread(const Profile& profile);

/// Nothing where no loop is clear.
std::optional<MainLoop> findMainLoop(const Profile& profile, std::uint32_t thread);

} // namespace umatscope
