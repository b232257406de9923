#include "engine/watch/profile/Frames.h"

#include "engine/base/Statistics.h"

#include <numeric>

namespace umatscope {
namespace {

/// The calls from one line in the loop's thread.
struct Recurrence {
    std::uint32_t line = 0;
    std::int64_t count = 0;
    std::uint64_t first = 0;
    std::uint64_t last = 0;
};

std::uint32_t busiestThread(const std::deque<Call>& calls) {
    std::vector<std::uint64_t> counts(1);
    for (const Call& call : calls) {
        counts.resize(std::max<std::size_t>(counts.size(), call.thread + 1));
        ++counts[call.thread];
    }
    return std::ranges::max_element(counts) - counts.begin();
}

/// The lines of the main loop, in the order of their first calls. Those of a loop before it recur only briefly.
std::vector<Recurrence> loopingLines(const Profile& profile, std::uint32_t thread) {
    std::vector<Recurrence> lines(profile.lines().size());
    std::uint64_t widest = 0;
    for (std::uint64_t index = 0; const Call& call : profile.calls()) {
        if (Recurrence& line = lines[call.line]; call.thread == thread) {
            line = {call.line, line.count + 1, line.count == 0 ? index : line.first, index};
            widest = std::max(widest, line.last - line.first);
        }
        ++index;
    }
    std::erase_if(lines,
                  [&](const Recurrence& line) { return line.count < 2 || 2 * (line.last - line.first) < widest; });
    std::ranges::sort(lines, {}, &Recurrence::first);
    return lines;
}

/// The loop's first line starts each round, unless more lines agree on fewer rounds, as when a helper runs twice in
/// each.
Recurrence startOfRounds(const std::vector<Recurrence>& lines) {
    const auto company = [&](const Recurrence& line) {
        return std::ranges::count_if(lines,
                                     [&](const Recurrence& other) { return std::abs(other.count - line.count) <= 1; });
    };
    Recurrence best = lines.front();
    for (const Recurrence& line : lines) {
        // One that runs more often may belong to an inner loop.
        if (line.count < best.count && company(line) > company(best))
            best = line;
    }
    return best;
}

} // namespace

Frames::Frames(const Profile& profile) : thread(busiestThread(profile.calls())) {
    const std::deque<Call>& calls = profile.calls();
    const std::vector<Recurrence> lines = loopingLines(profile, thread);
    const std::optional<Recurrence> start = lines.empty() ? std::nullopt : std::optional(startOfRounds(lines));
    const std::uint64_t end = start ? std::ranges::max(lines, {}, &Recurrence::last).last + 1 : calls.size();
    for (std::uint64_t index = start ? start->first : 0; index < end; ++index) {
        const Call& call = calls[index];
        if (call.thread != thread)
            continue;
        if (!all.empty()) {
            all.back().gapMs += call.gapMs;
            all.back().ms += call.gapMs;
        }
        if (all.empty() || (start && call.line == start->line))
            all.push_back({index});
        ProgramFrame& frame = all.back();
        frame.endCall = index + 1;
        frame.ms += call.ms();
        frame.compileMs += call.compileMs;
        frame.origin = std::max(frame.origin,
                                call.compileMs > 0 && call.origin == Origin::Memory ? Origin::Compiled : call.origin);
    }
    // A loop over a video ends with the read that fails.
    if (lines.size() > 1 && all.size() > 1 && all.back().endCall == all.back().firstCall + 1)
        all.pop_back();
}

double Frames::medianMs() const {
    std::vector<double> times;
    for (const ProgramFrame& frame : std::span(all).subspan(all.size() > 1 ? 1 : 0))
        times.push_back(frame.ms);
    return times.empty() ? 0 : median(std::move(times));
}

double Frames::slowestMs() const {
    return all.empty() ? 0 : std::ranges::max(all, {}, &ProgramFrame::ms).ms;
}

double Frames::steadyMs() const {
    return share(std::accumulate(all.begin(), all.end(), 0.0,
                                 [](double ms, const ProgramFrame& frame) { return ms + frame.ms - frame.compileMs; }));
}

std::optional<std::size_t> Frames::frameOf(std::uint64_t call, const Profile& profile) const {
    const auto frame = std::ranges::upper_bound(all, call, {}, &ProgramFrame::endCall);
    if (frame == all.end() || call < frame->firstCall || profile.calls()[call].thread != thread)
        return std::nullopt;
    return frame - all.begin();
}

std::vector<std::uint64_t> Frames::callsOf(std::size_t frame, const Profile& profile) const {
    std::vector<std::uint64_t> calls;
    for (std::uint64_t index = all.at(frame).firstCall; index < all[frame].endCall; ++index) {
        if (profile.calls()[index].thread == thread)
            calls.push_back(index);
    }
    return calls;
}

} // namespace umatscope
