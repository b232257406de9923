#pragma once

#include "engine/watch/profile/Line.h"

#include <deque>
#include <map>

namespace umatscope {

/// Whether moving pixels is all that the line's function is for, as with cv::UMat::copyTo or cv2.imwrite.
bool onlyMoves(const Line& line);

/// Whether it only moves pixels, or waits for the user.
bool doesNoWork(const Line& line);

/// Follows one thread's buffers, to find the images that the program takes from a kernel to the CPU and back to a
/// kernel.
class Detours {
public:
    /// `ms` is the event's own time, without waits.
    void add(const Event& event, double ms, std::uint64_t call, std::uint32_t line, std::deque<Line>& lines);

private:
    struct Download {
        std::uint64_t bytes = 0;
        double ms = 0;
        std::uint64_t call = 0;
        std::uint32_t line = 0;
    };
    struct Trip {
        Download down;
        std::uint32_t buffer = 0;
        std::uint32_t returningLine = 0;
    };

    void addUpload(const Event& upload, double ms, std::uint32_t line, std::deque<Line>& lines);
    void addLaunch(const Event& launch, std::uint32_t line, std::deque<Line>& lines);

    /// The buffers that kernels have lately taken, with the line of the latest that can have written each.
    std::map<std::uint32_t, std::uint32_t> m_writers;
    /// The latest few that have not gone back up, and those that have but whose kernel is still to come.
    std::deque<Download> m_downloads;
    std::deque<Trip> m_trips;
    /// By size, the first line that has uploaded new pixels.
    std::map<std::uint64_t, std::uint32_t> m_inputs;
};

} // namespace umatscope
