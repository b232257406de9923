#include "gui/model/TuningText.h"

#include "gui/support/Format.h"

namespace umatscope {

std::vector<Candidate> fastestFirst(const TuningReport& report) {
    std::vector<Candidate> candidates = report.sweep.candidates();
    std::ranges::stable_sort(candidates, {},
                             [](const Candidate& candidate) { return std::pair(!candidate.ok(), candidate.ms); });
    return candidates;
}

QStringList candidateHeadings() {
    return {"Stride", "Width", "Local", "Kernel", "Rate", "Of copy", "Note"};
}

QString copyShareText(const TuningReport& report, const Candidate& candidate) {
    return decimalText(100 * report.copyShareOf(candidate), 0) + " %";
}

QStringList candidateCells(const TuningReport& report, const Candidate& candidate, const NoteMarks& marks) {
    const LaunchConfig& config = candidate.config;
    QStringList cells{QString::number(config.stride), QString::number(config.vectorWidth), sizeText(config.local)};
    if (!candidate.ok())
        return cells + QStringList{"-", "-", "-", "failed: " + qs(candidate.failure)};
    QStringList notes;
    if (report.isWinner(candidate))
        notes << marks.winner;
    if (config == report.sweep.standard())
        notes << "default";
    if (report.isOpenCvChoice(config))
        notes << marks.openCv;
    return cells << durationText(candidate.ms) << throughputText(report.rateOf(candidate))
                 << copyShareText(report, candidate) << notes.join(marks.separator);
}

QString tuningSummary(const TuningReport& report) {
    const Sweep& sweep = report.sweep;
    const QString copy =
        " A copy runs at " + throughputText(gigabytesPerSecond(report.shape.bytes(), report.copyMs)) + ".";
    if (!sweep.isDone())
        return (sweep.isInFinals() ? "Measuring the finalists again."
                                   : countText(sweep.candidates().size(), "candidate") + " measured.") +
               copy;
    if (!sweep.winner())
        return "Every candidate failed.";
    const Candidate& winner = *sweep.winner();
    const Candidate& standard = sweep.candidates().front();
    const QString stored = report.stored            ? " Stored."
                           : report.notices.empty() ? " Only a free sweep of the built-in kernel is stored."
                                                    : " Not stored.";
    if (winner.config == standard.config)
        return "The default stays: nothing beat it by more than the noise." + stored + copy;
    const QString gain =
        standard.ok() ? ", " + decimalText(standard.ms / winner.ms, 2) + " times as fast as the default" : "";
    return QString("Stride %1, width %2 and local %3 win")
               .arg(winner.config.stride)
               .arg(winner.config.vectorWidth)
               .arg(sizeText(winner.config.local)) +
           gain + "." + stored + copy;
}

} // namespace umatscope
