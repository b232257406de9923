#include "gui/core/text/TuningText.h"

#include "engine/base/Text.h"
#include "gui/core/Format.h"

namespace umatscope {

std::vector<Candidate> fastestFirst(const TuningReport& report) {
    std::vector<Candidate> candidates = report.allCandidates();
    std::ranges::stable_sort(candidates, {},
                             [](const Candidate& candidate) { return std::pair(!candidate.ok(), candidate.ms); });
    return candidates;
}

QString settingText(const Value& value) {
    const auto* size = std::get_if<WorkSize>(&value);
    return size != nullptr ? sizeText(*size) : isSet(value) ? qs(valueText(value)) : "driver's";
}

QString settingText(const TuningAxis& axis, const Value& value) {
    return qs(axis.isDefine ? axis.title : lowered(axis.title)) + ' ' + settingText(value);
}

QStringList candidateHeadings(const TuningReport& report) {
    QStringList headings;
    for (const TuningAxis& axis : report.sweep.grid().axes)
        headings << qs(axis.title);
    return headings +
           (report.hasRates() ? QStringList{"Kernel", "Rate", "Rate / copy", "Note"} : QStringList{"Kernel", "Note"});
}

QString copyShareText(const TuningReport& report, const Candidate& candidate) {
    return decimalText(100 * report.copyShareOf(candidate), 0) + " %";
}

QStringList candidateCells(const TuningReport& report, const Candidate& candidate, const NoteMarks& marks) {
    const Values& config = candidate.config;
    QStringList cells;
    for (const TuningAxis& axis : report.sweep.grid().axes)
        cells << settingText(config[axis.name]);
    if (!candidate.ok())
        return cells + QStringList(report.hasRates() ? 3 : 1, "-") << "failed: " + qs(candidate.failure);
    QStringList notes;
    if (report.isWinner(candidate))
        notes << marks.winner;
    if (config == report.sweep.standard())
        notes << "default";
    if (const auto& winner = report.sweep.winner(); winner && candidate.ms < winner->ms)
        notes << "within the noise";
    if (isOpenCvChoice(config))
        notes << marks.openCv;
    cells << durationText(candidate.ms);
    if (report.hasRates())
        cells << throughputText(report.rateOf(candidate)) << copyShareText(report, candidate);
    return cells << notes.join(marks.separator);
}

QString tuningSummary(const TuningReport& report) {
    const Sweep& sweep = report.sweep;
    const QString copy =
        report.hasRates()
            ? " A copy runs at " + throughputText(gigabytesPerSecond(report.shape.bytes(), report.copyMs)) + "."
            : "";
    if (!sweep.isDone())
        return (sweep.isInFinals() ? "Measuring the finalists again."
                                   : countText(sweep.candidates().size(), "candidate") + " measured.") +
               copy;
    if (!sweep.winner())
        return "Every candidate failed.";
    const Candidate& winner = *sweep.winner();
    const Candidate& standard = sweep.candidates().front();
    const QString peer =
        report.openCv && report.openCv->ok() && winner.ms > 0
            ? " OpenCV's launch takes " + decimalText(report.openCv->ms / winner.ms, 2) + " times as long."
            : "";
    const QString stored = report.stored         ? " The winner is stored."
                           : !report.isThreshold ? ""
                           : report.notices.empty()
                               ? " The winner is not stored, since a setting was fixed or the kernel is your own."
                               : " The winner is not stored.";
    if (winner.config == standard.config)
        return "The default stays: no difference in speed stands out from the noise." + stored + peer + copy;
    const QString gain = " with " + durationText(winner.ms) +
                         (standard.ok() ? ", " + decimalText(standard.ms / winner.ms, 2) +
                                              " times as fast as the default's " + durationText(standard.ms)
                                        : "");
    std::vector<std::string> settings;
    for (const TuningAxis& axis : sweep.grid().axes)
        settings.push_back(settingText(axis, winner.config[axis.name]).toStdString());
    return sentence(qs(listText(settings, "and")) + (settings.size() == 1 ? " wins" : " win") + gain) + stored + peer +
           copy;
}

} // namespace umatscope
