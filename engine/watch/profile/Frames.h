#pragma once

#include "engine/watch/profile/Profile.h"

namespace umatscope {

/// One round of a watched program's main loop.
struct ProgramFrame {
    /// Its calls are those of the loop's thread from the first index up to the other.
    std::uint64_t firstCall = 0;
    std::uint64_t endCall = 0;
    /// The times of its calls, and the program's own between them and up to the next frame.
    double ms = 0;
    double compileMs = 0;
    double gapMs = 0;
    Origin origin = Origin::Memory;
};

struct Frames {
    /// Of the thread with the most calls. Without a loop, all its calls are one frame.
    std::vector<ProgramFrame> all;
    std::uint32_t thread = 0;

    explicit Frames(const Profile& profile);
    Frames() = default;

    /// Of those after the first, if there are any.
    double medianMs() const;
    double slowestMs() const;
    /// The mean without compiling.
    double steadyMs() const;
    /// What a cost of the whole run comes to for one frame.
    double share(double ms) const { return ms / static_cast<double>(std::max<std::size_t>(1, all.size())); }

    std::optional<std::size_t> frameOf(std::uint64_t call, const Profile& profile) const;
    std::vector<std::uint64_t> callsOf(std::size_t frame, const Profile& profile) const;
};

} // namespace umatscope
