#include "gui/program/Findings.h"

#include "engine/base/Text.h"
#include "gui/core/Format.h"
#include "gui/program/WatchText.h"

#include <QRegularExpression>

namespace umatscope {
namespace {

using Program = Summary::Program;

/// Collects the sentences, and of each kind only the costliest few.
class Findings {
public:
    explicit Findings(const Summary& summary) : m_summary(summary) {}

    QStringList all() {
        for (const auto kind : {&Findings::gaps, &Findings::failedBuilds, &Findings::failedLaunches,
                                &Findings::unfinished, &Findings::compiling, &Findings::repeatedCompiles,
                                &Findings::sizeCompiles, &Findings::fallbacks, &Findings::roundTrips}) {
            (this->*kind)();
            keepCostliest();
        }
        return m_sentences;
    }

private:
    void say(const QString& text, double ms = 0) { m_ofKind.emplace(ms, text); }

    void keepCostliest() {
        constexpr int mostOfKind = 6;
        int count = 0;
        for (const auto& [ms, text] : std::exchange(m_ofKind, {})) {
            if (++count <= mostOfKind)
                m_sentences << text;
        }
        if (count > mostOfKind)
            m_sentences << QString("The record shows %1 more of that kind.").arg(count - mostOfKind);
    }

    QString kernelIn(const Event& event) const {
        return (!event.facts->name.empty() ? "the kernel " + qs(event.facts->name) : "a program") +
               (!event.facts->function.empty() ? " in " + qs(event.facts->function) : "");
    }

    static QString timesText(std::uint64_t count) { return count == 1 ? "once" : countText(count, "time"); }

    static QString someOf(std::vector<std::string> names) {
        constexpr std::size_t most = 4;
        if (const std::size_t count = names.size(); count > most) {
            names.resize(most - 1);
            names.push_back(std::to_string(count - names.size()) + " others");
        }
        return qs(listText(names, "and"));
    }

    void gaps() {
        if (m_summary.lostCalls() > 0)
            say(QString(
                    "The record lacks %1, which came faster than they could be written. The program was not held up.")
                    .arg(countText(m_summary.lostCalls(), "call")));
    }

    void failedBuilds() {
        // OpenCV can try a broken program again at every call.
        std::map<std::tuple<std::string_view, std::string_view, std::string_view>, std::vector<const Event*>> groups;
        for (const Program& program : m_summary.programs()) {
            if (const Event& build = program.build; build.hasFailed())
                groups[{build.facts->function, build.facts->options, build.facts->error}].push_back(&build);
        }
        for (const auto& [key, builds] : groups) {
            const Event& build = *builds.front();
            const QString log = shortened(qs(build.facts->log).trimmed(), 4000);
            say("The build of " + kernelIn(build) + " failed " +
                (builds.size() > 1 ? timesText(builds.size()) + ' ' : "") + "with " + qs(build.facts->error) + '.' +
                (!build.facts->options.empty()
                     ? "\nBuild options: " + shortened(qs(build.facts->options).trimmed(), 400)
                     : "") +
                (log.isEmpty() ? "" : '\n' + log));
        }
    }

    void failedLaunches() {
        for (const auto& [key, count] : m_summary.failedLaunches())
            say(QString("The launch of %1 failed %2 with %3.").arg(qs(key.first), timesText(count), qs(key.second)));
    }

    void unfinished() {
        for (const auto& [process, event] : m_summary.unfinished())
            say(QString("Process %1 ended before the %2 of %3 was seen to finish.")
                    .arg(QString::number(process), qs(name(event.kind)), kernelIn(event)));
    }

    void compiling() {
        std::array<Summary::Tally, 3> builds;
        double binaryMs = 0;
        for (const Program& program : m_summary.programs()) {
            if (program.build.hasFailed())
                continue;
            Summary::Tally& tally = builds.at(static_cast<std::size_t>(program.build.origin));
            tally = {tally.count + 1, tally.ms + program.build.ms};
            binaryMs += program.build.driverMs;
        }
        double ms = 0;
        std::vector<std::string> parts;
        const auto add = [&](double partMs, const QString& words) {
            ms += partMs;
            if (partMs > 0)
                parts.push_back(words.arg(durationText(partMs)).toStdString());
        };
        const auto& [memory, disk, compiled] = builds;
        const Summary::Tally& hidden = m_summary.driverCompiles();
        add(compiled.ms, "%1 to compile " + countText(compiled.count, "program"));
        add(binaryMs, "%1 for the driver to hand over binaries for a disk cache");
        add(disk.ms, "%1 to load " + countText(disk.count, "program") + " from disk");
        add(hidden.ms, "%1 in " + countText(hidden.count, "first launch") + " in which the driver compiled again");
        if (parts.size() == 1)
            say("First calls took " + qs(parts.front()) + '.');
        else if (!parts.empty())
            say("First calls spent " + durationText(m_summary.compilingMs()) + " on getting kernels ready" +
                (ms > 1.01 * m_summary.compilingMs() ? ", in parts that overlap: " : ": ") +
                qs(listText(parts, "and")) + '.');
    }

    void repeatedCompiles() {
        struct Group {
            const Event* launch = nullptr;
            Summary::Tally tally;
            QStringList changes;
            bool narrowsVectors = false;
        };
        static const QRegularExpression vectorChange(R"(\b([a-z]{3,6})\d* → \1\d*\b)");
        std::map<std::tuple<std::string_view, std::string_view, std::vector<std::string>>, Group> groups;
        for (const Program& program : m_summary.programs()) {
            if (program.build.origin != Origin::Compiled || !program.earlierOptions || program.followsInOneCall)
                continue;
            const Event& launch = *program.firstLaunch;
            std::vector<std::string> settings;
            QStringList changes;
            for (const OptionChange& change :
                 changesBetween(splitOptions(*program.earlierOptions), splitOptions(launch.facts->options))) {
                settings.push_back(change.setting);
                changes << shortened(qs(change.text), 60);
            }
            Group& group = groups[{launch.facts->function, launch.facts->name, settings}];
            group = {&launch,
                     {group.tally.count + 1, group.tally.ms + program.ms()},
                     std::move(group.changes),
                     group.narrowsVectors || changes.join(' ').contains(vectorChange)};
            if (group.changes.size() < 4)
                group.changes << (group.changes.size() < 3
                                      ? changes.mid(0, 3).join(", ") + (changes.size() > 3 ? " and more" : "")
                                      : "and so on");
        }
        for (const auto& [key, group] : groups) {
            const std::vector<std::string>& settings = std::get<2>(key);
            const QString cost = timesText(group.tally.count) + ", which cost " + durationText(group.tally.ms);
            say(settings.empty()
                    ? sentence(kernelIn(*group.launch) + " was compiled again with the same options " + cost)
                    : QString("A new value of %1 made %2 compile again %3: %4.")
                              .arg(someOf(settings), kernelIn(*group.launch), cost, group.changes.join("; ")) +
                          (group.narrowsVectors ? " OpenCV narrows its vectors until they divide the image's width."
                                                : ""),
                group.tally.ms);
        }
    }

    void sizeCompiles() {
        Summary::Tally all;
        std::vector<std::string> kernels;
        for (const auto& [kernel, tally] : m_summary.sizeCompiles()) {
            all = {all.count + tally.count, all.ms + tally.ms};
            kernels.emplace_back(kernel);
        }
        if (all.count > 0)
            say(QString("A new image size made the driver compile again %1, which cost %2, in launches that leave the "
                        "local size to it: %3.")
                    .arg(timesText(all.count), durationText(all.ms), someOf(kernels)));
    }

    static QString movedText(const Detours::Total& total) {
        return QString("That took %1, with %2 down and %3 up.")
            .arg(durationText(total.ms), qs(byteText(total.bytesDown)), qs(byteText(total.bytesUp)));
    }

    void fallbacks() {
        for (const auto& [function, total] : m_summary.detours().fallbacks())
            say(qs(function) + " moved the image to the CPU and launched nothing, in " + QString::number(total.count) +
                    " of its calls. " + movedText(total),
                total.ms);
    }

    void roundTrips() {
        for (const auto& [kernels, total] : m_summary.detours().roundTrips())
            say(QString("Between the kernels %1 and %2 the image made a round trip to the CPU %3. %4")
                    .arg(qs(kernels.first), qs(kernels.second), timesText(total.count), movedText(total)),
                total.ms);
    }

    const Summary& m_summary;
    std::multimap<double, QString, std::greater<>> m_ofKind;
    QStringList m_sentences;
};

QStringList causesOfSilence(std::optional<bool> hasLoadedLayer) {
    const QString needsUMat = "OpenCV uses OpenCL only for a UMat, and only on a GPU unless OPENCV_OPENCL_DEVICE names "
                              "another device. For a CPU, put \"env OPENCV_OPENCL_DEVICE=:CPU:0\" before the command.";
    if (!hasLoadedLayer)
        return {"The record holds no OpenCL call that builds, launches or transfers.", needsUMat};
    if (*hasLoadedLayer)
        return {"UMatScope's layer was loaded, and the program made no OpenCL call that builds, launches or transfers.",
                needsUMat};
    return {
        "UMatScope's layer was never loaded, so it cannot tell whether the program used OpenCL.",
        "If the program does use OpenCL, then its loader has no layers (ocl-icd has them from 2.3), or it runs in a "
        "container or with a cleared environment.",
        "OpenCV loads OpenCL only for a UMat, and not if OPENCV_OPENCL_DEVICE or OPENCV_OPENCL_RUNTIME is "
        "\"disabled\"."};
}

} // namespace

QStringList findingsOf(const Summary& summary, std::optional<bool> hasLoadedLayer) {
    return summary.events() == 0 ? causesOfSilence(hasLoadedLayer) : Findings(summary).all();
}

} // namespace umatscope
