#include "gui/kernel/SideNotes.h"

#include "gui/core/Format.h"

namespace umatscope {
namespace {

QStringList factsOf(const LineCost& line) {
    QStringList facts;
    if (line.readBytes > 0)
        facts << "reads " + qs(meanText(line.readBytes)) + " B";
    if (line.writtenBytes > 0)
        facts << "writes " + qs(meanText(line.writtenBytes)) + " B";
    if (line.strideBytes)
        facts << "neighbours " + qs(meanText(*line.strideBytes)) + " B apart";
    if (line.splitShare.value_or(0) >= 0.005)
        facts << QString("splits %1 % of the groups").arg(100 * *line.splitShare, 0, 'f', 0);
    return facts;
}

} // namespace

SideNotes sideNotesOf(const std::vector<LineNote>& notes) {
    SideNotes side;
    for (const LineNote& note : notes) {
        if (!note.hasRun)
            side[note.line] = {"not reached"};
        else if (note.mistake.empty())
            side[note.line] = {qs(note.text), Tone::Compiled};
        else
            side[note.line] = {("! " + qs(note.mistake) + "   " + qs(note.text)).trimmed(), Tone::Failed};
    }
    return side;
}

Tone toneOfFinding(const CostFinding& finding, const KernelCost& cost) {
    return finding.kind == CostFinding::Kind::AtTheLimit ? Tone::Memory
           : finding.kind == cost.findings.front().kind  ? Tone::Failed
                                                         : Tone::Compiled;
}

SideNotes sideNotesOf(const std::vector<KernelCost>& costs) {
    SideNotes side;
    for (const KernelCost& cost : costs) {
        const double most = cost.lines.empty() ? 0 : std::ranges::max(cost.lines, {}, &LineCost::runs).runs;
        for (const LineCost& line : cost.lines) {
            const QStringList facts = factsOf(line);
            SideNote note{facts.join(", "), {}, qs(meanText(line.runs)), most > 0 ? line.runs / most : 0};
            note.details = (QStringList{"Runs " + note.barText + " times in each work-item"} + facts).join(", ") + '.';
            QStringList found;
            for (const CostFinding& finding : cost.findings) {
                if (finding.line != line.line)
                    continue;
                found << qs(finding.note);
                note.tone = note.tone.value_or(toneOfFinding(finding, cost));
            }
            note.text = found.isEmpty() ? note.text : found.join("; ");
            side[line.line] = note;
        }
    }
    return side;
}

} // namespace umatscope
