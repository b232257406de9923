#include "gui/core/text/WatchText.h"

#include "engine/base/Text.h"
#include "gui/core/Format.h"

namespace umatscope {

namespace {

std::vector<const Line*> linesWithOwnTimes(const std::deque<Line>& lines, const Frames& frames) {
    std::vector<const Line*> all;
    const auto addressOf = [](const Line& line) { return &line; };
    std::ranges::transform(lines, std::back_inserter(all), addressOf);
    std::ranges::transform(frames.ownTimes, std::back_inserter(all), addressOf);
    return all;
}

QString meanText(double ms, std::uint64_t count = 1) {
    return ms > 0 ? durationText(ms / static_cast<double>(count)) : "-";
}

} // namespace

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
    if (finding.kind == Finding::Kind::NotCompared)
        return "Not compared";
    if (finding.edit != nullptr && !finding.repeatsEdit)
        return finding.changesPixels() ? "Faster, with other pixels"
                                       : "Saves " + durationText(finding.edit->savesMs) + " a frame";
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

QStringList editLines(const Finding& finding) {
    if (finding.edit == nullptr || finding.repeatsEdit)
        return {};
    QStringList lines = qs(finding.edit->variable).split('\n', Qt::SkipEmptyParts);
    for (const TriedEdit::NewLine& line : finding.edit->newLines)
        lines << (line.file == finding.line->file ? QString::number(line.number)
                                                  : placeText({line.file, line.number})) +
                     "  " + qs(line.text);
    return lines;
}

QString framesText(const Frames& frames) {
    if (frames.all.empty())
        return "No frame";
    if (frames.all.size() == 1)
        return (frames.hasLoop ? "One frame of " : "No loop is clear, so the times are totals: ") +
               durationText(frames.medianMs());
    return countText(frames.all.size(), "frame") + ", " + durationText(frames.medianMs()) + " each after the first";
}

std::vector<LinePair> rankedLines(const Profile& profile, const Frames& frames, const RunBefore* before) {
    std::vector<LinePair> lines =
        pairLines(before != nullptr ? linesWithOwnTimes(before->lines, before->frames) : std::vector<const Line*>(),
                  linesWithOwnTimes(profile.lines(), frames));
    std::ranges::stable_sort(lines, std::greater(), [](const LinePair& pair) {
        return std::max(pair.either().steadyMs(), pair.before != nullptr ? pair.before->steadyMs() : 0);
    });
    return lines;
}

QList<QStringList> lineTable(std::span<const LinePair> lines, const Frames& frames) {
    const bool hasBefore = std::ranges::any_of(lines, &LinePair::before);
    const bool hasMat = std::ranges::any_of(lines, [](const LinePair& pair) { return pair.either().onMat.count > 0; });
    const auto optional = [](bool isShown, const QString& cell) { return isShown ? QStringList{cell} : QStringList(); };
    QList<QStringList> rows{QStringList{"Line", "Function", "Calls", "Each"} + optional(hasBefore, "Before") +
                            optional(hasMat, "On a Mat") + optional(frames.hasLoop, "A frame") +
                            QStringList{"Device", "Moved", "Compiling"}};
    for (const auto& [before, now] : lines) {
        const Line line = now != nullptr ? *now : Line{before->file, before->number, before->function, before->caller};
        rows << QStringList{(now != nullptr ? "" : "was ") + placeText(line),
                            line.isOwnTime() ? "(up to the next call)" : qs(line.function), QString::number(line.calls),
                            now != nullptr ? meanText(line.steadyMs(), line.calls) : "gone"} +
                    optional(hasBefore, before != nullptr ? meanText(before->steadyMs(), before->calls) : "new") +
                    optional(hasMat, meanText(line.onMat.ms, line.onMat.count)) +
                    optional(frames.hasLoop, meanText(now != nullptr ? frames.costOf(line).ms : 0)) +
                    QStringList{meanText(line.deviceMs, line.calls),
                                line.movedBytes > 0 ? qs(byteText(line.movedBytes / line.calls)) : "-",
                                meanText(line.compileMs)};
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
