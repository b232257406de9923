#include "engine/watch/profile/MainLoop.h"

#include <algorithm>
#include <vector>

namespace umatscope {
namespace {

/// The calls from one line in the loop's thread. Its times are those of the thread without compiling.
struct Recurrence {
    std::uint32_t line = 0;
    std::int64_t count = 0;
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    double firstMs = 0;
    double lastMs = 0;
    double longestPauseMs = 0;

    void add(const Call& call, std::uint64_t index, double ms) {
        if (count++ == 0)
            std::tie(line, first, firstMs, lastMs) = std::tuple(call.line, index, ms, ms);
        longestPauseMs = std::max(longestPauseMs, ms - lastMs);
        std::tie(last, lastMs) = std::pair(index, ms);
    }

    /// For how long it keeps recurring. One pause does not count, since a line can also run long before its loop.
    double loopingMs() const {
        const auto rounds = static_cast<double>(count - 1);
        return count > 2 ? (lastMs - firstMs - longestPauseMs) * rounds / (rounds - 1) : (lastMs - firstMs) / 3;
    }
};

std::vector<bool> idleLines(const Profile& profile) {
    std::vector<bool> areIdle;
    std::ranges::transform(profile.lines(), std::back_inserter(areIdle), doesNoWork);
    return areIdle;
}

/// The lines of the main loop, in the order of their first calls. Those of another loop recur for a shorter time.
std::vector<Recurrence> loopingLines(const Profile& profile, std::uint32_t thread) {
    std::vector<Recurrence> lines(profile.lines().size());
    double ms = 0;
    for (std::uint64_t index = 0; const Call& call : profile.calls()) {
        if (call.thread == thread) {
            lines[call.line].add(call, index, ms + call.gapMs);
            ms += call.gapMs + call.steadyMs();
        }
        ++index;
    }
    std::erase_if(lines, [](const Recurrence& line) { return line.count < 2; });
    if (lines.empty())
        return lines;
    const Recurrence longest = std::ranges::max(lines, {}, &Recurrence::loopingMs);
    std::erase_if(lines, [&](const Recurrence& line) {
        // In a short loop one slow call can outweigh the rest, so lines that run alongside the longest belong too.
        const bool overlaps = line.last > longest.first && line.first < longest.last;
        const bool isAlongside = std::abs(line.count - longest.count) <= 1;
        return !overlaps || (!isAlongside && 2 * line.loopingMs() < longest.loopingMs());
    });
    std::ranges::sort(lines, {}, &Recurrence::first);
    return lines;
}

/// A few rounds end early, as when a video is opened anew.
std::vector<Recurrence> runningAsOften(const Recurrence& line, std::vector<Recurrence> lines) {
    std::erase_if(lines,
                  [&](const Recurrence& other) { return std::abs(other.count - line.count) > 1 + line.count / 25; });
    return lines;
}

/// The loop's first line starts each round, unless more lines agree on fewer rounds, as when a helper runs twice in
/// each.
Recurrence startOfRounds(const std::vector<Recurrence>& lines) {
    Recurrence best = lines.front();
    for (const Recurrence& line : lines) {
        // One that runs more often may belong to an inner loop. One that runs twice may stand around the loop. A line
        // may also skip the first round, and another begin a last one in vain.
        const bool isRarer = line.count + 2 < best.count || 2 * line.count <= best.count;
        if ((isRarer || best.count == 2) && runningAsOften(line, lines).size() > runningAsOften(best, lines).size())
            best = line;
    }
    return best;
}

/// A script has loops too, as over its contours. One is the main loop if it reads, shows or launches in its rounds, if
/// its rounds are long, or if it takes longer than all other work.
bool isClear(const MainLoop& loop, std::int64_t rounds, const Profile& profile, std::uint32_t thread) {
    constexpr double longRoundMs = 0.5;
    const std::vector<bool> areIdle = idleLines(profile);
    double insideMs = 0;
    double outsideMs = 0;
    for (std::uint64_t index = 0; index < profile.calls().size(); ++index) {
        const Call& call = profile.calls()[index];
        if (call.thread != thread)
            continue;
        if (index < loop.firstCall || index >= loop.endCall)
            outsideMs += areIdle[call.line] ? 0 : call.steadyMs();
        else if (areIdle[call.line] || call.launches > 0)
            return true;
        else
            insideMs += call.steadyMs() + (index > loop.firstCall ? call.gapMs : 0);
    }
    return insideMs >= std::min(outsideMs, longRoundMs * static_cast<double>(rounds));
}

} // namespace

std::uint32_t busiestThread(const Profile& profile) {
    constexpr double leastMsOfACall = 0.001;
    const std::vector<bool> areIdle = idleLines(profile);
    std::vector<double> workMs(1);
    for (const Call& call : profile.calls()) {
        workMs.resize(std::max<std::size_t>(workMs.size(), call.thread + 1));
        workMs[call.thread] += leastMsOfACall + (areIdle[call.line] ? 0 : call.steadyMs());
    }
    return std::ranges::max_element(workMs) - workMs.begin();
}

std::optional<MainLoop> findMainLoop(const Profile& profile, std::uint32_t thread) {
    const std::vector<Recurrence> lines = loopingLines(profile, thread);
    if (lines.empty())
        return std::nullopt;
    const Recurrence start = startOfRounds(lines);
    const std::vector<Recurrence> company = runningAsOften(start, lines);
    // A loop over a video ends early in a round, with the read that fails.
    const auto inLastRound =
        std::ranges::count_if(company, [&](const Recurrence& line) { return line.last >= start.last; });
    const std::uint64_t last = std::ranges::max(lines, {}, &Recurrence::last).last;
    const bool endsEarly = 2 * inLastRound <= std::ssize(company) || (lines.size() > 1 && last == start.last);
    MainLoop loop{start.line, {}, start.first, endsEarly ? start.last : last + 1};
    std::ranges::transform(company, std::back_inserter(loop.linesOfEachRound), &Recurrence::line);
    const bool repeats = start.count > 2 || (company.size() > 1 && !endsEarly);
    return repeats && isClear(loop, start.count, profile, thread) ? std::optional(loop) : std::nullopt;
}

} // namespace umatscope
