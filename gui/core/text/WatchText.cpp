#include "gui/core/text/WatchText.h"

#include "engine/base/Text.h"
#include "gui/core/Format.h"

namespace umatscope {

QString placeText(const Line& line) {
    return !line.file.empty()     ? pathText(Path(line.file).filename()) + ':' + QString::number(line.number)
           : !line.caller.empty() ? "in " + shortened(qs(line.caller), 40)
                                  : "";
}

QString costText(const Finding& finding, const Frames& frames) {
    const Occurrences& occurrences = finding.occurrences;
    if (finding.isAboutResults())
        return finding.kind == Finding::Kind::Failure   ? "Failed"
               : finding.kind == Finding::Kind::InPlace ? "Wrong pixels"
                                                        : "Other pixels";
    if (finding.kind == Finding::Kind::MemoryGrowth)
        return occurrences.bytes > 0
                   ? qs(byteText(static_cast<std::uint64_t>(frames.share(static_cast<double>(occurrences.bytes))))) +
                         " a frame"
                   : "A leak";
    if (finding.kind == Finding::Kind::QueueChurn && occurrences.ms == 0)
        return countText(occurrences.count, "thread");
    if (finding.kind == Finding::Kind::FirstCall)
        return durationText(occurrences.ms) + " at the start";
    if (finding.kind == Finding::Kind::Recompile)
        return countText(occurrences.count, "stall") + ", " + durationText(occurrences.ms);
    return frames.all.size() > 1 ? durationText(frames.share(occurrences.ms)) + " a frame"
                                 : durationText(occurrences.ms);
}

QString framesText(const Frames& frames) {
    if (frames.all.size() < 2)
        return frames.all.empty() ? "No frame" : "One frame of " + durationText(frames.medianMs());
    return countText(frames.all.size(), "frame") + ", " + durationText(frames.medianMs()) + " each after the first";
}

std::vector<LinePair> rankedLines(const Profile& profile, const RunBefore* before) {
    static const std::deque<Line> none;
    std::vector<LinePair> lines = pairLines(before != nullptr ? before->lines : none, profile.lines());
    std::ranges::stable_sort(lines, std::greater(), [](const LinePair& pair) {
        return std::max(pair.either().steadyMs(), pair.before != nullptr ? pair.before->steadyMs() : 0);
    });
    return lines;
}

QList<QStringList> lineTable(std::span<const LinePair> lines) {
    const auto time = [](double ms, std::uint64_t count = 1) {
        return ms > 0 ? durationText(ms / static_cast<double>(count)) : "-";
    };
    const bool hasBefore = std::ranges::any_of(lines, &LinePair::before);
    const bool hasMat =
        std::ranges::any_of(lines, [](const LinePair& pair) { return pair.either().repeats.count > 0; });
    QList<QStringList> rows{
        QStringList{"Line", "Function", "Calls", "Each"} + (hasBefore ? QStringList{"Before"} : QStringList()) +
        (hasMat ? QStringList{"On a Mat"} : QStringList()) + QStringList{"Device", "Moved", "Compiling"}};
    for (const auto& [before, now] : lines) {
        const Line line = now != nullptr ? *now : Line{before->file, before->number, before->function, before->caller};
        QStringList& row = rows.emplace_back(QStringList{(now != nullptr ? "" : "was ") + placeText(line),
                                                         qs(line.function), QString::number(line.calls),
                                                         now != nullptr ? time(line.steadyMs(), line.calls) : "gone"});
        if (hasBefore)
            row << (before != nullptr ? time(before->steadyMs(), before->calls) : "new");
        if (const Occurrences& onMat = line.warmOnMat ? line.warmOnMat : line.repeats; hasMat)
            row << time(onMat.ms, onMat.count);
        row << time(line.deviceMs, line.calls)
            << (line.movedBytes > 0 ? qs(byteText(line.movedBytes / line.calls)) : "-") << time(line.compileMs);
    }
    return rows;
}

QString totalsText(const Summary& summary) {
    const std::uint64_t launches =
        summary.launches(Origin::Compiled) + summary.launches(Origin::Disk) + summary.launches(Origin::Memory);
    return QString("%1 and %2: %3 compiled, %4, %5")
        .arg(countText(summary.programs().size(), "build"), countText(launches, "launch"),
             QString::number(summary.launches(Origin::Compiled)), countText(summary.launches(Origin::Disk), "disk hit"),
             countText(summary.launches(Origin::Memory), "memory hit"));
}

QString watchedCommandText(const std::vector<std::string>& command) {
    QStringList words;
    for (const std::string& bytes : command) {
        const QString word = qs(bytes).replace('"', R"(""")");
        words << (word.isEmpty() || std::ranges::any_of(word, [](QChar c) { return c.isSpace(); }) ? '"' + word + '"'
                                                                                                   : word);
    }
    return words.join(' ');
}

QString titleOf(const WatchState& state) {
    return shortened(state.order.command.empty()
                         ? pathText((state.snapshot.empty() ? state.record : Path(state.snapshot)).filename())
                         : watchedCommandText(state.order.command).simplified());
}

} // namespace umatscope
