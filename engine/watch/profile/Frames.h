#pragma once

#include "engine/watch/profile/Profile.h"
#include <span>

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

/// What one line adds to a steady frame, on average and without compiling.
struct FrameCost {
    double ms = 0;
    double calls = 0;
    /// The program's own time after those calls.
    double gapMs = 0;
};

/// Calls of a frame that are shown as one: a single call, or many small ones from one line.
struct CallGroup {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    double ms = 0;
};

struct Frames {
    /// Of the thread that works most, and only those that are finished. Without a loop, all its calls are one frame.
    std::vector<ProgramFrame> all;
    std::uint32_t thread = 0;
    bool hasLoop = false;
    /// The program's own time after the calls of a line, where that takes a tenth of the frame.
    std::vector<Line> ownTimes;

    explicit Frames(const Profile& profile);
    Frames() = default;

    /// Of those after the first, if there are any.
    double medianMs() const;
    double slowestMs() const;
    /// The frames without the first, which prepares, and the last, which lacks the time up to the next.
    std::span<const ProgramFrame> steadyFrames() const;
    /// Their mean without compiling, and the part of it that lies between calls.
    double steadyMs() const;
    double steadyGapMs() const;
    FrameCost costOf(const Line& line) const;
    /// What a cost of the whole run comes to for one frame.
    double share(double ms) const { return ms / static_cast<double>(std::max<std::size_t>(1, all.size())); }

    std::optional<std::size_t> frameOf(std::uint64_t call, const Profile& profile) const;
    std::vector<std::uint64_t> callsOf(std::size_t frame, const Profile& profile) const;
    std::vector<CallGroup> groupsOf(std::size_t frame, const Profile& profile) const;

private:
    void addCosts(const Profile& profile);

    /// By the lines' indices.
    std::vector<FrameCost> m_costs;
};

} // namespace umatscope
