#include "gui/program/Findings.h"

#include "engine/base/Text.h"
#include "gui/core/Format.h"
#include "gui/program/Remedies.h"
#include "gui/program/WatchText.h"

#include <QRegularExpression>

namespace umatscope {
namespace {

QString timesText(std::uint64_t count) {
    return count == 1 ? "once" : countText(count, "time");
}

QString someOf(const std::set<std::string>& all) {
    constexpr std::size_t most = 4;
    std::vector<std::string> names(all.begin(), all.end());
    if (names.size() > most) {
        names.resize(most - 1);
        names.push_back(std::to_string(all.size() - names.size()) + " others");
    }
    return qs(listText(names, "and"));
}

bool compilesAgain(const Line& line) {
    return line.rebuilds || line.sizeCompiles;
}

class Finder {
public:
    using enum Finding::Kind;

    Finder(const Summary& summary, const Frames& frames)
        : m_summary(summary), m_lines(summary.profile().lines()), m_frames(frames) {}

    QList<Finding> all() {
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
            return std::pair(finding.isAboutResults() ? finding.kind : FirstCall, -finding.habit.ms);
        });
        return m_found;
    }

private:
    void fail(const Event& event, std::uint64_t count, const QString& text, const QString& remedy) {
        const Profile& profile = m_summary.profile();
        m_found.append({Failure,
                        &m_lines.at(profile.lineOf(event).value()),
                        {count, 0, 0, profile.callAt(event.process, event.thread, event.startMs).value_or(0)},
                        text,
                        remedy});
    }

    static QString kernelOf(const Event& event) {
        return event.facts->name.empty() ? "a program" : "the kernel " + qs(event.facts->name);
    }

    void failedBuilds() {
        // OpenCV can try a broken program again at every call.
        std::map<const EventFacts*, std::vector<const Event*>> groups;
        for (const Summary::Program& program : m_summary.programs()) {
            if (program.build.hasFailed())
                groups[program.build.facts.get()].push_back(&program.build);
        }
        for (const auto& [facts, builds] : groups) {
            const QString log = shortened(qs(facts->log).trimmed(), 4000);
            fail(
                *builds.front(), builds.size(),
                "The build of " + kernelOf(*builds.front()) + " failed " +
                    (builds.size() > 1 ? timesText(builds.size()) + ' ' : "") + "with " + qs(facts->error) + '.' +
                    (facts->options.empty() ? "" : "\nBuild options: " + shortened(qs(facts->options).trimmed(), 400)) +
                    (log.isEmpty() ? "" : '\n' + log),
                "Correct the errors in the build log. In the window, the page Programs marks them in the source.");
        }
    }

    void failedLaunches() {
        for (const auto& [key, failures] : m_summary.failedLaunches())
            fail(failures.second, failures.first,
                 QString("The launch of %1 failed %2 with %3.")
                     .arg(qs(key.first), timesText(failures.first), qs(key.second)),
                 key.second.find("WORK_") != std::string_view::npos
                     ? "Choose a local size that divides the global one and fits the device, or give none."
                     : "Compare the launch's arguments with the kernel's.");
        for (const auto& [process, event] : m_summary.unfinished())
            fail(event, 1,
                 QString("Process %1 ended before the %2 of %3 was seen to finish.")
                     .arg(QString::number(process), qs(name(event.kind)), kernelOf(event)),
                 "After a crash, this is the suspect. Otherwise wait for the queue before the end, as cv::ocl::finish "
                 "does.");
    }

    void firstCalls() {
        Habit all;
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
        m_found.append({FirstCall, costliest, all,
                        QString("First calls got %1 ready, and %2 took longest.")
                                .arg(countText(all.count, "kernel"), qs(costliest->function)) +
                            (hidden > 0 ? " The driver compiled again in " + countText(hidden, "launch") + '.' : ""),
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
        static const QRegularExpression vectorChange(R"(\b([a-z]{3,6})\d* → \1\d*\b)");
        const QString fixedSize = "Keep the size fixed: work on the whole image or a fixed part, and crop afterwards.";
        const QString function = qs(line.function);
        const QString changes = shortened(qs(join(line.changes, ", ")), 120);
        if (!line.rebuilds)
            return {"The driver compiles " + someOf(line.resizedKernels) + " again for each new " +
                        (line.resizesList ? "count of work-items, such as points," : "image size,") + " since " +
                        function + " leaves the local size to it.",
                    line.resizesList ? "Keep the count the same from frame to frame." : fixedSize};
        if (line.changedSettings.empty())
            return {function + " builds its program again with the same options.", "Build it once, and keep it."};
        return {QString("%1 needs another program for each new value of %2 (%3).")
                        .arg(function, someOf(line.changedSettings), changes) +
                    (changes.contains(vectorChange) ? " OpenCV narrows its vectors until they divide the image's width."
                                                    : ""),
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
            Habit all{.call = &first != source ? source->lastCall
                                               : (first.rebuilds ? first.rebuilds : first.sizeCompiles).call};
            for (const Line* line : lines) {
                all.count += line->rebuilds.count + line->sizeCompiles.count;
                all.ms += line->rebuilds.ms + line->sizeCompiles.ms;
            }
            const auto [cause, remedy] = adviceOnRecompiles(first);
            const QString origin =
                &first == source
                    ? ""
                    : QString("The size that %1 works on changes, and its result passes that on%2. ")
                          .arg(qs(source->function), first.number > 0 ? QString(" to line %1").arg(first.number) : "");
            m_found.append({Recompile, source, all,
                            origin + cause + (lines.size() > 1 ? " Later calls then compile too." : ""), remedy});
        }
    }

    static QString mappingText(const Line& line) {
        return "Each call also brings its whole input to the CPU and back, " +
               qs(byteText(line.inputMappings.bytes / line.inputMappings.count)) + " in all.";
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
        m_found.append(
            {HotKernel,
             &line,
             {line.calls, line.deviceMs, 0, line.lastCall},
             QString("The kernels of %1 take %2 % of a frame.")
                     .arg(qs(line.function), QString::number(std::min(100, qRound(100 * ms / m_frames.steadyMs())))) +
                 (line.inputMappings ? ' ' + mappingText(line) : ""),
             (line.inputMappings ? remedyForMapping(line) + ' ' : "") +
                 "Give it fewer pixels or points, or call it on a Mat where that is faster."});
    }

    void wrongResults(const Line& line) {
        if (line.inPlace)
            m_found.append({InPlace, &line, line.inPlace,
                            qs(line.function) + " has one buffer as its source and its result, so its kernel reads "
                                                "pixels that it has overwritten.",
                            "Give the result a UMat of its own."});
        if (!line.differences)
            return;
        m_found.append(
            {DiffersFromMat, &line, line.differences,
             QString("%1 gives another result than on a Mat, in %2 of its %3: up to %4 of %5 differ")
                     .arg(qs(line.function), QString::number(line.differences.count),
                          countText(line.repeats.count, "call"), QString::number(line.differingSamples),
                          countText(line.samples, "sample")) +
                 (line.largestDifference > 0 ? ", by up to " + roundedText(line.largestDifference, 3) + '.' : "."),
             line.inPlace
                 ? "Give the result a UMat of its own."
                 : "OpenCV's kernel computes in its own way. Where the very same result matters, call it on a Mat."});
    }

    void detours(const Line& line) {
        constexpr double leastShareOfMappings = 0.1;
        if (line.fallbacks) {
            const auto [cause, remedy] = adviceOnFallback(line);
            m_found.append({CpuFallback, &line, line.fallbacks,
                            QString("%1 ran on the CPU %2. %3")
                                .arg(qs(line.function), timesText(line.fallbacks.count), cause)
                                .trimmed(),
                            remedy});
        }
        if (const Line& back = m_lines[line.returningLine]; line.roundTrips)
            m_found.append(
                {RoundTrip, &line, line.roundTrips,
                 QString("%1 brings down an image of %2 that %3 sends back to a kernel.")
                     .arg(qs(line.function), qs(byteText(line.roundTrips.bytes / line.roundTrips.count / 2)),
                          back.number > 0 && back.file == line.file ? QString("line %1").arg(back.number)
                                                                    : qs(back.function)),
                 "Make that change on the device: bitwise_and or bitwise_or with a mask that is uploaded once."});
        if (line.inputMappings && m_frames.all.size() > 1 &&
            m_frames.share(line.inputMappings.ms) > leastShareOfMappings * m_frames.steadyMs())
            m_found.append({RoundTrip, &line, line.inputMappings,
                            qs(line.function) + " launches kernels. " + mappingText(line), remedyForMapping(line)});
    }

    void leaks(const Line& line) {
        constexpr std::uint64_t manyObjects = 16;
        if (line.newQueues.count >= manyObjects)
            m_found.append(
                {QueueChurn, &line, line.newQueues,
                 QString("%1 ran on %2 new queues, and the program holds %3.")
                     .arg(qs(line.function), QString::number(line.newQueues.count), QString::number(line.heldQueues)),
                 "Make one queue and keep it. Where each thread has its own, keep a few threads alive."});
        else if (line.newThreads.count >= 4 * manyObjects && line.calls <= 2 * line.newThreads.count)
            m_found.append(
                {QueueChurn, &line, line.newThreads,
                 QString("%1 ran in %2 new threads. They share a queue, so their kernels still run one after another.")
                     .arg(qs(line.function), QString::number(line.newThreads.count)),
                 "Keep one thread alive, and hand the work to it."});
        if (const std::uint64_t builds = line.compiles + line.diskHits;
            builds >= manyObjects && builds > line.calls / 2 && line.calls >= manyObjects &&
            line.heldPrograms >= builds)
            m_found.append(
                {MemoryGrowth,
                 &line,
                 {builds, 0, 0, line.lastCall},
                 QString("This line has built %1, and none has been released.").arg(countText(builds, "program")),
                 "Build each program once, or release it."});
        // A loop before the main one may load images to keep.
        const bool isInLoop =
            m_frames.all.size() > 2 && line.growth.call >= m_frames.all[m_frames.all.size() - 2].firstCall;
        if (isInLoop && line.growth.count >= manyObjects / 2 && line.growth.count > line.calls / 2)
            m_found.append(
                {MemoryGrowth,
                 &line,
                 {line.heldBuffers, 0, line.heldBytes, line.growth.call},
                 QString("The program still holds %1 from %2, with %3, and each frame adds to them.")
                     .arg(countText(line.heldBuffers, "buffer"), qs(line.function), qs(byteText(line.heldBytes))),
                 "Keep only the results that you need, or keep them as Mats."});
    }

    void slowerThanMat(const Line& line) {
        constexpr double leastRatio = 1.25;
        const Habit& onMat = line.warmOnMat;
        if (!onMat || line.warmOnUMat.ms < leastRatio * onMat.ms)
            return;
        const auto count = static_cast<double>(onMat.count);
        m_found.append(
            {SlowerThanMat,
             &line,
             {line.calls, (line.warmOnUMat.ms - onMat.ms) / count * static_cast<double>(line.calls), 0, onMat.call},
             QString("%1 takes %2 on a UMat, with its own transfers, and %3 on a Mat.")
                 .arg(qs(line.function), durationText(line.warmOnUMat.ms / count), durationText(onMat.ms / count)),
             "Call it on a Mat, if the calls around it can do without the device too."});
    }

    const Summary& m_summary;
    const std::deque<Line>& m_lines;
    const Frames& m_frames;
    QList<Finding> m_found;
};

} // namespace

std::string_view name(Finding::Kind kind) {
    constexpr std::array names{"failure",     "in-place",      "differs-from-mat", "first-call",
                               "recompile",   "cpu-fallback",  "round-trip",       "hot-kernel",
                               "queue-churn", "memory-growth", "slower-than-mat"};
    return names.at(static_cast<std::size_t>(kind));
}

QList<Finding> findingsOf(const Summary& summary, const Frames& frames) {
    return Finder(summary, frames).all();
}

} // namespace umatscope
