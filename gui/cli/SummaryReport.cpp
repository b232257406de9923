#include "gui/cli/SummaryReport.h"

#include "engine/base/Json.h"
#include "engine/watch/findings/Remarks.h"
#include "gui/cli/SharedOptions.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

QString loopText(const Frames& frames, const RunBefore* before) {
    QString text = framesText(frames) + '.';
    if (frames.all.size() > 1)
        text += QString(" The first took %1, and the slowest %2.\nWithout compiling, a steady frame takes %3 on "
                        "average, and %4 of that lie between the calls.")
                    .arg(durationText(frames.all.front().ms), durationText(frames.slowestMs()),
                         durationText(frames.steadyMs()), durationText(frames.steadyGapMs()));
    return before != nullptr ? text + "\nBefore: " + framesText(before->frames) + '.' : text;
}

Json figuresOf(const Frames& frames) {
    return {{"count", frames.all.size()},
            {"first_ms", frames.all.empty() ? 0 : frames.all.front().ms},
            {"median_ms", frames.medianMs()},
            {"slowest_ms", frames.slowestMs()}};
}

Json placeOf(const Line& line) {
    Json json{{"file", textOrNull(line.file)},
              {"line", line.file.empty() ? Json() : Json(line.number)},
              {"function", textOrNull(line.function)}};
    if (!line.caller.empty())
        json["caller"] = line.caller;
    return json;
}

Json figuresOf(const Line& line) {
    Json json = placeOf(line);
    json.update({{"calls", line.calls},
                 {"host_ms", line.hostMs},
                 {"compile_ms", line.compileMs},
                 {"device_ms", line.deviceMs},
                 {"compiles", line.compiles},
                 {"moved_bytes", line.movedBytes}});
    if (line.onMat)
        json["mat_ms"] = line.onMat.ms / static_cast<double>(line.onMat.count) * static_cast<double>(line.calls);
    if (!line.arguments.values.empty())
        json["arguments"] = Json::parse(line.arguments.values);
    return json;
}

Json figuresOf(const TriedEdit& edit) {
    Json lines = Json::array();
    for (const TriedEdit::NewLine& line : edit.newLines)
        lines.push_back({{"file", line.file}, {"line", line.number}, {"text", line.text}});
    return {{"code", edit.code()},
            {"edits", lines},
            {"saves_ms", edit.savesMs},
            {"differing_samples", edit.differingSamples}};
}

} // namespace

QString summaryText(const Summary& summary, const RunBefore* before, std::optional<LayerUse> layerUse) {
    constexpr std::size_t mostRows = 25;
    constexpr std::size_t mostFindings = 12;
    const Frames frames(summary.profile());
    QStringList text;
    if (const std::vector<LinePair> lines = rankedLines(summary.profile(), frames, before); !lines.empty()) {
        text << totalsText(summary) + '.' << loopText(frames, before) + '\n'
             << tableLines(lineTable(std::span(lines).first(std::min(lines.size(), mostRows)), frames));
        if (lines.size() > mostRows)
            text << QString("%1 more cost less. The window and \"summary --json\" have all.")
                        .arg(lines.size() - mostRows);
        text << "";
    }
    const std::vector<Finding> findings = findingsOf(summary, frames);
    // What was not compared costs nothing, and is listed whole.
    const auto costly = static_cast<std::size_t>(
        std::ranges::find(findings, Finding::Kind::NotCompared, &Finding::kind) - findings.begin());
    for (const Finding& finding : std::span(findings).first(std::min(costly, mostFindings))) {
        const QString place = placeText(*finding.line);
        text << "- " + (place.isEmpty() ? "" : place + ": ") + costText(finding, frames) +
                    qs('\n' + finding.text + '\n' + finding.remedy).replace('\n', "\n    ");
        for (const QString& line : editLines(finding))
            text << "        " + line;
    }
    if (costly > mostFindings)
        text << QString("- %1 more findings cost less.").arg(costly - mostFindings);
    for (const Finding& finding : std::span(findings).subspan(costly))
        text << "- " + placeText(*finding.line) + ": " + qs(finding.text);
    for (const std::string& remark : remarksOn(summary, frames, layerUse))
        text << "- " + qs(remark);
    return text.join('\n').trimmed();
}

std::vector<std::string> summaryJson(const Summary& summary, const RunBefore* before) {
    const Frames frames(summary.profile());
    std::vector<std::string> rows;
    const auto add = [&](const char* kind, Json row, const Json& earlier) {
        row["kind"] = kind;
        if (before != nullptr)
            row["before"] = earlier;
        rows.push_back(jsonText(std::move(row)));
    };
    add("frames", figuresOf(frames), before != nullptr ? figuresOf(before->frames) : Json());
    for (const auto& [earlier, now] : rankedLines(summary.profile(), frames, before))
        add("line", figuresOf(now != nullptr ? *now : Line{.function = earlier->function}),
            earlier != nullptr ? figuresOf(*earlier) : Json());
    for (const Finding& finding : findingsOf(summary, frames)) {
        Json row = placeOf(*finding.line);
        row.update({{"kind", "finding"},
                    {"finding", name(finding.kind)},
                    {"count", finding.occurrences.count},
                    {"ms", finding.occurrences.ms},
                    {"frame_ms", frames.share(finding.occurrences.ms)},
                    {"text", finding.text},
                    {"remedy", finding.remedy},
                    {"tried", finding.edit != nullptr}});
        if (finding.edit != nullptr)
            row.update(figuresOf(*finding.edit));
        rows.push_back(jsonText(std::move(row)));
    }
    return rows;
}

} // namespace umatscope
