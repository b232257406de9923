#include "engine/watch/profile/Frames.h"

#include "engine/base/Statistics.h"
#include "engine/watch/profile/MainLoop.h"

#include <numeric>

namespace umatscope {
namespace {

double meanOf(std::span<const ProgramFrame> frames, const auto& part) {
    const double sum = std::transform_reduce(frames.begin(), frames.end(), 0.0, std::plus(), part);
    return sum / static_cast<double>(std::max<std::size_t>(1, frames.size()));
}

} // namespace

Frames::Frames(const Profile& profile) : thread(busiestThread(profile)) {
    const std::deque<Call>& calls = profile.calls();
    const std::optional<MainLoop> loop = findMainLoop(profile, thread);
    hasLoop = loop.has_value();
    // By line, the latest frame in which it has run, from 1.
    std::vector<std::size_t> latestFrames(profile.lines().size());
    const auto startsFrame = [&](const Call& call) {
        const auto hasRun = [&](std::uint32_t line) { return latestFrames[line] == all.size(); };
        return loop && call.line == loop->startingLine &&
               2 * std::ranges::count_if(loop->linesOfEachRound, hasRun) > std::ssize(loop->linesOfEachRound);
    };
    for (std::uint64_t index = loop ? loop->firstCall : 0; index < (loop ? loop->endCall : calls.size()); ++index) {
        const Call& call = calls[index];
        if (call.thread != thread)
            continue;
        if (!all.empty()) {
            all.back().gapMs += call.gapMs;
            all.back().ms += call.gapMs;
        }
        if (all.empty() || startsFrame(call))
            all.push_back({index});
        latestFrames[call.line] = all.size();
        ProgramFrame& frame = all.back();
        frame.endCall = index + 1;
        frame.ms += call.ms();
        frame.compileMs += call.compileMs;
        frame.origin = std::max(frame.origin,
                                call.compileMs > 0 && call.origin == Origin::Memory ? Origin::Compiled : call.origin);
    }
    // While the program runs, a frame is finished once the next has begun.
    if (loop && !profile.isFinished() && profile.lines()[loop->startingLine].lastCall < loop->endCall)
        all.pop_back();
    addCosts(profile);
}

void Frames::addCosts(const Profile& profile) {
    const std::size_t lineCount = profile.lines().size();
    m_costs.resize(2 * lineCount);
    if (all.empty())
        return;
    const std::span steady = steadyFrames();
    const double weight = 1.0 / static_cast<double>(steady.size());
    std::vector<Occurrences> gaps(lineCount);
    std::optional<std::uint64_t> before;
    const auto isSteady = [&](std::uint64_t call) {
        return call >= steady.front().firstCall && call < steady.back().endCall;
    };
    const auto charge = [&](std::size_t line, double ms) {
        m_costs[line] = {m_costs[line].ms + weight * ms, m_costs[line].calls + weight};
    };
    for (std::uint64_t index = all.front().firstCall; index < all.back().endCall; ++index) {
        const Call& call = profile.calls()[index];
        if (call.thread != thread)
            continue;
        if (isSteady(index))
            charge(call.line, call.steadyMs());
        if (before)
            gaps[profile.calls()[*before].line].add(*before, call.gapMs);
        if (before && isSteady(*before))
            charge(lineCount + profile.calls()[*before].line, call.gapMs);
        before = index;
    }
    const double leastMs = medianMs() / 10;
    for (const Line& line : profile.lines()) {
        m_costs[line.index].gapMs = m_costs[lineCount + line.index].ms;
        const Occurrences& gap = gaps[line.index];
        if (const auto index = static_cast<std::uint32_t>(lineCount + line.index); gap && m_costs[index].ms >= leastMs)
            ownTimes.push_back({.file = line.file,
                                .number = line.number,
                                .caller = line.caller,
                                .code = line.code,
                                .index = index,
                                .calls = gap.count,
                                .lastCall = gap.call,
                                .hostMs = gap.ms});
    }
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

std::span<const ProgramFrame> Frames::steadyFrames() const {
    return std::span(all).first(all.size() > 2 ? all.size() - 1 : all.size()).subspan(all.size() > 1 ? 1 : 0);
}

double Frames::steadyMs() const {
    return meanOf(steadyFrames(), [](const ProgramFrame& frame) { return frame.ms - frame.compileMs; });
}

double Frames::steadyGapMs() const {
    return meanOf(steadyFrames(), [](const ProgramFrame& frame) { return frame.gapMs; });
}

FrameCost Frames::costOf(const Line& line) const {
    return line.index < m_costs.size() ? m_costs[line.index] : FrameCost();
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

std::vector<CallGroup> Frames::groupsOf(std::size_t frame, const Profile& profile) const {
    constexpr std::uint64_t fewestInAGroup = 5;
    constexpr double largestShareOfOne = 0.1;
    const std::vector<std::uint64_t> calls = callsOf(frame, profile);
    std::unordered_map<std::uint32_t, CallGroup> byLine;
    for (const std::uint64_t index : calls) {
        CallGroup& group = byLine.try_emplace(profile.calls()[index].line, CallGroup{index}).first->second;
        group = {group.first, group.count + 1, group.ms + profile.calls()[index].ms()};
    }
    std::vector<CallGroup> groups;
    for (const std::uint64_t index : calls) {
        const CallGroup& group = byLine[profile.calls()[index].line];
        if (group.count < fewestInAGroup ||
            group.ms / static_cast<double>(group.count) > largestShareOfOne * all[frame].ms)
            groups.push_back({index, 1, profile.calls()[index].ms()});
        else if (group.first == index)
            groups.push_back(group);
    }
    return groups;
}

} // namespace umatscope
