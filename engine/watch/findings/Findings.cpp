#include "engine/watch/findings/Findings.h"

#include "engine/base/Text.h"
#include "engine/watch/findings/Causes.h"
#include "engine/watch/findings/CompileFindings.h"
#include "engine/watch/findings/Remedies.h"
#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace umatscope {
namespace {

std::string timesText(std::uint64_t count) {
    return count == 1 ? "once" : counted(count, "time");
}

class Finder {
public:
    using enum Finding::Kind;

    Finder(const Summary& summary, const Frames& frames)
        : m_summary(summary), m_lines(summary.profile().lines()), m_frames(frames) {}

    std::vector<Finding> all() {
        failedBuilds();
        failedLaunches();
        addCompileFindings(m_found, m_summary);
        hotKernel();
        for (const Line& line : m_lines) {
            wrongResults(line);
            detours(line);
            leaks(line);
            notCompared(line);
        }
        addTriedEdits(m_found, m_summary, m_frames);
        std::ranges::stable_sort(m_found, {}, [](const Finding& finding) {
            return std::tuple(finding.isAboutResults() || finding.kind == NotCompared ? finding.kind : FirstCall,
                              finding.changesPixels(), -finding.occurrences.ms);
        });
        wordRemedies(m_found, m_summary);
        return m_found;
    }

private:
    void fail(const Event& event, std::uint64_t count, const std::string& text, const std::string& remedy) {
        const Profile& profile = m_summary.profile();
        m_found.push_back({Failure,
                           &m_lines.at(profile.lineOf(event).value()),
                           {count, 0, 0, profile.callAt(event.process, event.thread, event.startMs).value_or(0)},
                           text,
                           remedy});
    }

    static std::string kernelOf(const Event& event) {
        return event.facts->name.empty() ? "a program" : "the kernel " + event.facts->name;
    }

    void failedBuilds() {
        // OpenCV can try a broken program again at every call.
        std::map<const EventFacts*, std::vector<const Event*>> groups;
        for (const Summary::Program& program : m_summary.programs()) {
            if (program.build.hasFailed() && !isProbingBuild(program.build))
                groups[program.build.facts.get()].push_back(&program.build);
        }
        for (const auto& [facts, builds] : groups) {
            const std::string log = clipped(trimmed(facts->log), 4000);
            fail(*builds.front(), builds.size(),
                 "The build of " + kernelOf(*builds.front()) + " failed " +
                     (builds.size() > 1 ? timesText(builds.size()) + ' ' : "") + "with " + facts->error + '.' +
                     (facts->options.empty() ? "" : "\nBuild options: " + clipped(trimmed(facts->options), 400)) +
                     (log.empty() ? "" : '\n' + log),
                 "Correct the errors in the build log. In the window, the page Programs marks them in the source.");
        }
    }

    void failedLaunches() {
        for (const auto& [key, failures] : m_summary.failedLaunches())
            fail(failures.second, failures.first,
                 fmt::format("The launch of {} failed {} with {}.", key.first, timesText(failures.first), key.second),
                 key.second.find("WORK_") != std::string_view::npos
                     ? "Choose a local size that divides the global one and fits the device, or give none."
                     : "Compare the launch's arguments with the kernel's.");
        for (const auto& [process, event] : m_summary.unfinished())
            fail(event, 1,
                 fmt::format("Process {} ended before the {} of {} was seen to finish.", process, name(event.kind),
                             kernelOf(event)),
                 "After a crash, this is the suspect. Otherwise wait for the queue before the end.");
    }

    static std::string mappingText(const Line& line) {
        return trimmed(fmt::format("Each call also brings its whole input to the CPU and back, {} in all. {}",
                                   byteText(line.inputMappings.bytes / line.inputMappings.count),
                                   explainMapping(line).cause));
    }

    /// Every loop has a costliest line. It is news only if it towers over the others.
    void hotKernel() {
        constexpr double leastShare = 0.35;
        constexpr double leastMs = 2;
        std::vector<const Line*> lines;
        lines.reserve(m_lines.size());
        for (const Line& line : m_lines)
            lines.push_back(&line);
        std::ranges::sort(lines, std::greater(), &Line::deviceMs);
        if (m_frames.all.size() < 2 || lines[0]->launches == 0)
            return;
        const Line& line = *lines[0];
        const double ms = line.deviceMs / static_cast<double>(line.calls) * m_frames.costOf(line).calls;
        if (ms < leastMs || ms < leastShare * m_frames.steadyMs() ||
            (lines.size() > 1 && line.deviceMs < 2 * lines[1]->deviceMs))
            return;
        m_found.push_back({HotKernel,
                           &line,
                           {line.calls, line.deviceMs, 0, line.lastCall},
                           fmt::format("{} {} {} % of a frame.",
                                       (line.isOfOpenCv ? "The kernels of " : "The kernel ") + line.function,
                                       line.isOfOpenCv ? "take" : "takes",
                                       std::min(100L, std::lround(100 * ms / m_frames.steadyMs()))) +
                               (line.inputMappings ? ' ' + mappingText(line) : ""),
                           line.inputMappings ? explainMapping(line).remedy : ""});
    }

    void wrongResults(const Line& line) {
        if (line.inPlace)
            m_found.push_back({InPlace, &line, line.inPlace,
                               line.function + " has one buffer as its source and its result, so its kernel can read "
                                               "pixels that it has overwritten.",
                               "Give the result a UMat of its own."});
        if (!line.differences)
            return;
        m_found.push_back(
            {DiffersFromMat, &line, line.differences,
             fmt::format("{} gives another result than on a Mat in {} of the {} that were compared. At worst {}.",
                         line.function, line.differences.count, counted(line.onMat.count, "call"),
                         differenceText(line.samples, line.differingSamples, line.largestDifference)),
             line.inPlace ? "Give the result a UMat of its own."
                          : "Where the very same result matters, call it on a Mat."});
    }

    void detours(const Line& line) {
        constexpr double leastShareOfMappings = 0.1;
        const auto fallBack = [&](const Occurrences& calls, const Explanation& why) {
            m_found.push_back(
                {CpuFallback, &line, calls,
                 fmt::format("{} ran on the CPU {}. {}", line.function, timesText(calls.count), why.cause),
                 why.remedy});
        };
        if (line.fallbacks) {
            fallBack(line.fallbacks, explainFallback(line, m_summary.profile()));
            if (!line.isFallbackTimedWhole)
                m_found.back().text += " Only its download is timed, and its work counts as time up to the next call.";
        } else if (line.withoutOpenCl && !onlyMoves(line)) {
            if (const Explanation why = explainUnusedOpenCl(line, m_summary.profile()); !why.cause.empty())
                fallBack(line.withoutOpenCl, why);
        }
        if (const Line& back = m_lines[line.returningLine]; line.roundTrips)
            m_found.push_back(
                {RoundTrip, &line, line.roundTrips,
                 fmt::format("{} brings down an image of {}, and {} sends {} back to a kernel.", line.function,
                             byteText(line.roundTrips.bytes / line.roundTrips.count / 2), placeSeenFrom(line, back),
                             line.tripChange == HostChange::Changed ? "other pixels of that size" : "it")});
        if (line.inputMappings && m_frames.all.size() > 1 &&
            m_frames.costOf(line).calls * line.inputMappings.ms / static_cast<double>(line.calls) >
                leastShareOfMappings * m_frames.steadyMs())
            m_found.push_back({RoundTrip, &line, line.inputMappings,
                               line.function + " launches kernels. " + mappingText(line), explainMapping(line).remedy});
    }

    void leaks(const Line& line) {
        constexpr std::uint64_t manyObjects = 16;
        if (line.newQueues.count >= manyObjects)
            m_found.push_back({QueueChurn, &line, line.newQueues,
                               fmt::format("{} ran on {} new queues, and the program holds {}.", line.function,
                                           line.newQueues.count, line.heldQueues),
                               "Make one queue and keep it. Where each thread has its own, keep a few threads alive."});
        else if (line.newThreads.count >= 4 * manyObjects && line.calls <= 2 * line.newThreads.count)
            m_found.push_back(
                {QueueChurn, &line, line.newThreads,
                 fmt::format(
                     "{} ran in {} new threads. They share a queue, so their kernels still run one after another.",
                     line.function, line.newThreads.count),
                 "Keep one thread alive, and hand the work to it."});
        if (const std::uint64_t builds = line.compiles + line.diskHits;
            builds >= manyObjects && builds > line.calls / 2 && line.calls >= manyObjects &&
            line.heldPrograms >= builds)
            m_found.push_back(
                {MemoryGrowth,
                 &line,
                 {builds, 0, 0, line.lastCall},
                 fmt::format("This line has built {}, and none has been released.", counted(builds, "program")),
                 "Build each program once, or release it."});
        // A loop before the main one may load images to keep.
        const bool isInLoop =
            m_frames.all.size() > 2 && line.growth.call >= m_frames.all[m_frames.all.size() - 2].firstCall;
        if (isInLoop && line.growth.count >= manyObjects / 2 && line.growth.count > line.calls / 2)
            m_found.push_back(
                {MemoryGrowth,
                 &line,
                 {line.heldBuffers, 0, line.heldBytes, line.growth.call},
                 fmt::format("The program still holds {} from {}, with {}, and each frame adds to them.",
                             counted(line.heldBuffers, "buffer"), line.function, byteText(line.heldBytes)),
                 "Release the results that you no longer need."});
    }

    void notCompared(const Line& line) {
        const std::optional<TrialsEnd>& end = m_summary.trialsEnd();
        if (!end || !end->compares || !line.takesUMat || line.onMat || onlyMoves(line) ||
            line.function.starts_with("cv2.UMat"))
            return;
        const bool isMethod = std::ranges::count(line.function, '.') > 1;
        m_found.push_back(
            {NotCompared,
             &line,
             {line.calls, 0, 0, line.lastCall},
             line.function + " was not compared with a Mat" +
                 (isMethod ? ", since its object may have a state." : ", since it could not be repeated."),
             "Compare it in the program itself."});
    }

    const Summary& m_summary;
    const std::deque<Line>& m_lines;
    const Frames& m_frames;
    std::vector<Finding> m_found;
};

} // namespace

std::string_view name(Finding::Kind kind) {
    constexpr std::array names{"failure",         "in-place",    "differs-from-mat", "first-call",  "recompile",
                               "cpu-fallback",    "round-trip",  "hot-kernel",       "queue-churn", "memory-growth",
                               "slower-than-mat", "faster-call", "not-compared"};
    return names.at(static_cast<std::size_t>(kind));
}

std::vector<Finding> findingsOf(const Summary& summary, const Frames& frames) {
    return Finder(summary, frames).all();
}

} // namespace umatscope
