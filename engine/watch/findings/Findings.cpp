#include "engine/watch/findings/Findings.h"

#include "engine/base/Text.h"
#include "engine/watch/findings/Remedies.h"
#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace umatscope {
namespace {

std::string timesText(std::uint64_t count) {
    return count == 1 ? "once" : counted(count, "time");
}

std::string someOf(const std::set<std::string>& all) {
    constexpr std::size_t most = 4;
    std::vector<std::string> names(all.begin(), all.end());
    if (names.size() > most) {
        names.resize(most - 1);
        names.push_back(std::to_string(all.size() - names.size()) + " others");
    }
    return listText(names, "and");
}

bool compilesAgain(const Line& line) {
    return line.rebuilds || line.sizeCompiles;
}

class Finder {
public:
    using enum Finding::Kind;

    Finder(const Summary& summary, const Frames& frames)
        : m_summary(summary), m_lines(summary.profile().lines()), m_frames(frames) {}

    std::vector<Finding> all() {
        failedBuilds();
        failedLaunches();
        firstCalls();
        recompiles();
        hotKernel();
        for (const Line& line : m_lines) {
            wrongResults(line);
            detours(line);
            leaks(line);
            slowerThanMat(line);
        }
        std::ranges::stable_sort(m_found, {}, [](const Finding& finding) {
            return std::pair(finding.isAboutResults() ? finding.kind : FirstCall, -finding.occurrences.ms);
        });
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
            if (program.build.hasFailed())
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
                 "After a crash, this is the suspect. Otherwise wait for the queue before the end, as cv::ocl::finish "
                 "does.");
    }

    void firstCalls() {
        Occurrences all;
        const Line* costliest = nullptr;
        for (const Line& line : m_lines) {
            all = {all.count + line.firstBuilds.count, all.ms + line.firstBuilds.ms};
            if (line.firstBuilds && (costliest == nullptr || line.firstBuilds.ms > costliest->firstBuilds.ms))
                costliest = &line;
        }
        if (costliest == nullptr)
            return;
        // The driver's compiles run beside the builds.
        all = {all.count, std::min(all.ms, m_summary.compilingMs()), 0, costliest->firstBuilds.call};
        const std::uint64_t hidden = m_summary.driverCompiles().count;
        m_found.push_back({FirstCall, costliest, all,
                           fmt::format("First calls got {} ready, and {} took longest.", counted(all.count, "kernel"),
                                       costliest->function) +
                               (hidden > 0 ? " The driver compiled again in " + counted(hidden, "launch") + '.' : ""),
                           m_summary.launches(Origin::Compiled) > 0
                               ? "Run one frame beforehand. The next start loads them from OpenCV's disk cache."
                               : "Run one frame beforehand."});
    }

    /// A size that varies passes from line to line with its buffer, and the first of them is the one to change.
    const Line& sourceOfRecompiles(const Line& line) const {
        const Line* source = &line;
        while (source->changesSize && source->feeder && m_lines[*source->feeder].changesSize &&
               m_lines[*source->feeder].firstCall < source->firstCall)
            source = &m_lines[*source->feeder];
        return *source;
    }

    static Advice adviceOnRecompiles(const Line& line) {

        const std::string fixedSize =
            "Keep the size fixed: work on the whole image or a fixed part, and crop afterwards.";
        const std::string function = line.function;
        const std::string changes = clipped(join(line.changes, ", "), 120);
        if (!line.rebuilds)
            return {"The driver compiles " + someOf(line.resizedKernels) + " again for each new " +
                        (line.resizesList ? "count of work-items, such as points," : "image size,") + " since " +
                        function + " leaves the local size to it.",
                    line.resizesList ? "Keep the count the same from frame to frame." : fixedSize};
        if (line.changedSettings.empty())
            return {function + " builds its program again with the same options.", "Build it once, and keep it."};
        return {fmt::format("{} needs another program for each new value of {} ({}).", function,
                            someOf(line.changedSettings), changes) +
                    (line.changesVectorWidth ? " OpenCV narrows its vectors until they divide the image's width." : ""),
                line.changesSize ? fixedSize : "Keep that setting fixed, or use few values of it. Each compiles once."};
    }

    void recompiles() {
        std::map<const Line*, std::vector<const Line*>> bySource;
        for (const Line& line : m_lines) {
            if (compilesAgain(line))
                bySource[&sourceOfRecompiles(line)].push_back(&line);
        }
        for (const auto& [source, lines] : bySource) {
            const Line& first = *lines.front();
            Occurrences all{.call = &first != source ? source->lastCall
                                                     : (first.rebuilds ? first.rebuilds : first.sizeCompiles).call};
            for (const Line* line : lines) {
                all.count += line->rebuilds.count + line->sizeCompiles.count;
                all.ms += line->rebuilds.ms + line->sizeCompiles.ms;
            }
            const auto [cause, remedy] = adviceOnRecompiles(first);
            // A new program is another cause than a driver's compile, and is named too.
            const auto rebuilding =
                std::ranges::find_if(lines, [](const Line* line) { return line->rebuilds.count > 0; });
            const std::string later = rebuilding != lines.begin() && rebuilding != lines.end()
                                          ? ' ' + adviceOnRecompiles(**rebuilding).cause
                                          : "";
            const std::string origin =
                &first == source
                    ? ""
                    : fmt::format("The size that {} works on changes, and its result passes that on{}. ",
                                  source->function, first.number > 0 ? fmt::format(" to line {}", first.number) : "");
            m_found.push_back({Recompile, source, all,
                               fmt::format("{}{}{}{}", origin, cause,
                                           lines.size() > 1 ? " Later calls then compile too." : "", later),
                               remedy});
        }
    }

    static std::string mappingText(const Line& line) {
        return "Each call also brings its whole input to the CPU and back, " +
               byteText(line.inputMappings.bytes / line.inputMappings.count) + " in all.";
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
        const double ms = m_frames.share(line.deviceMs);
        if (ms < leastMs || ms < leastShare * m_frames.steadyMs() ||
            (lines.size() > 1 && line.deviceMs < 2 * lines[1]->deviceMs))
            return;
        m_found.push_back({HotKernel,
                           &line,
                           {line.calls, line.deviceMs, 0, line.lastCall},
                           fmt::format("The kernels of {} take {} % of a frame.", line.function,
                                       std::min(100L, std::lround(100 * ms / m_frames.steadyMs()))) +
                               (line.inputMappings ? ' ' + mappingText(line) : ""),
                           (line.inputMappings ? remedyForMapping(line) + ' ' : "") +
                               "Give it fewer pixels or points, or call it on a Mat where that is faster."});
    }

    void wrongResults(const Line& line) {
        if (line.inPlace)
            m_found.push_back({InPlace, &line, line.inPlace,
                               line.function + " has one buffer as its source and its result, so its kernel reads "
                                               "pixels that it has overwritten.",
                               "Give the result a UMat of its own."});
        if (!line.differences)
            return;
        m_found.push_back(
            {DiffersFromMat, &line, line.differences,
             fmt::format("{} gives another result than on a Mat, in {} of its {}: up to {} of {} differ", line.function,
                         line.differences.count, counted(line.repeats.count, "call"), line.differingSamples,
                         counted(line.samples, "sample")) +
                 (line.largestDifference > 0 ? fmt::format(", by up to {:.3g}.", line.largestDifference) : "."),
             line.inPlace
                 ? "Give the result a UMat of its own."
                 : "OpenCV's kernel computes in its own way. Where the very same result matters, call it on a Mat."});
    }

    void detours(const Line& line) {
        constexpr double leastShareOfMappings = 0.1;
        if (line.fallbacks) {
            const auto [cause, remedy] = adviceOnFallback(line);
            m_found.push_back({CpuFallback, &line, line.fallbacks,
                               trimmed(fmt::format("{} ran on the CPU {}. {}", line.function,
                                                   timesText(line.fallbacks.count), cause)),
                               remedy});
        }
        if (const Line& back = m_lines[line.returningLine]; line.roundTrips)
            m_found.push_back(
                {RoundTrip, &line, line.roundTrips,
                 fmt::format("{} brings down an image of {} that {} sends back to a kernel.", line.function,
                             byteText(line.roundTrips.bytes / line.roundTrips.count / 2),
                             back.number > 0 && back.file == line.file ? fmt::format("line {}", back.number)
                                                                       : back.function),
                 "Make that change on the device: bitwise_and or bitwise_or with a mask that is uploaded once."});
        if (line.inputMappings && m_frames.all.size() > 1 &&
            m_frames.share(line.inputMappings.ms) > leastShareOfMappings * m_frames.steadyMs())
            m_found.push_back({RoundTrip, &line, line.inputMappings,
                               line.function + " launches kernels. " + mappingText(line), remedyForMapping(line)});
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
                 "Keep only the results that you need, or keep them as Mats."});
    }

    void slowerThanMat(const Line& line) {
        constexpr double leastRatio = 1.25;
        const Occurrences& onMat = line.warmOnMat;
        if (!onMat || line.warmOnUMat.ms < leastRatio * onMat.ms)
            return;
        const auto count = static_cast<double>(onMat.count);
        m_found.push_back(
            {SlowerThanMat,
             &line,
             {line.calls, (line.warmOnUMat.ms - onMat.ms) / count * static_cast<double>(line.calls), 0, onMat.call},
             fmt::format("{} takes {} on a UMat, with its own transfers, and {} on a Mat.", line.function,
                         pointedDurationText(line.warmOnUMat.ms / count), pointedDurationText(onMat.ms / count)),
             "Call it on a Mat, if the calls around it can do without the device too."});
    }

    const Summary& m_summary;
    const std::deque<Line>& m_lines;
    const Frames& m_frames;
    std::vector<Finding> m_found;
};

} // namespace

std::string_view name(Finding::Kind kind) {
    constexpr std::array names{"failure",     "in-place",      "differs-from-mat", "first-call",
                               "recompile",   "cpu-fallback",  "round-trip",       "hot-kernel",
                               "queue-churn", "memory-growth", "slower-than-mat"};
    return names.at(static_cast<std::size_t>(kind));
}

std::vector<Finding> findingsOf(const Summary& summary, const Frames& frames) {
    return Finder(summary, frames).all();
}

} // namespace umatscope
