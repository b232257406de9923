#include "gui/cli/BatchPrinter.h"

#include "engine/base/Text.h"
#include "engine/recipe/ReportJson.h"
#include "engine/trace/Timings.h"
#include "gui/cli/Console.h"
#include "gui/core/Failure.h"
#include "gui/core/Format.h"
#include "gui/core/text/RaceText.h"

namespace umatscope {
namespace {

/// `pages` is 0 if there is no end.
QString pageText(int page, int pages) {
    return QString("page %1").arg(page) + (pages > 0 ? QString(" of %1").arg(pages) : "");
}

QString runLine(const RunRow& row) {
    const RunSource& source = row.source;
    const Report& report = row.report;
    const Path& output = row.output;
    const QLocale c = QLocale::c();
    QStringList parts{
        QString("%1 x %2 %3").arg(report.shape.width).arg(report.shape.height).arg(qs(name(report.shape.depth))),
        qs(report.summary()), qs(report.device.name)};
    if (report.score)
        parts.insert(2, "Dice " + decimalText(report.score->dice, 3, c) + ", object F1 " +
                            decimalText(report.score->objectF1, 3, c));
    if (source.seconds)
        parts.prepend(decimalText(*source.seconds, 3, c) + " s");
    if (source.pages > 1 || source.isLive)
        parts.prepend(pageText(source.page, source.isLive ? 0 : source.pages));
    if (source.isLive && source.page == 1)
        parts.prepend(qs(source.cameraMode));
    const Timings ms = Timings::byJob(report.trace);
    if (const KernelRun* run = report.headline()) {
        const Lookup& lookup = run->lookup;
        parts << qs(name(lookup.origin)) + (lookup.origin == Origin::Compiled ? " (" : " hit (") + qs(lookup.reason) +
                     ")"
              << "kernel " + durationText(ms.kernel, c);
    }
    if (report.launchSource == LaunchSource::Tuned)
        parts << "tuned";
    parts << "total " + durationText(row.totalMs(), c);
    if (const auto& comparison = report.comparison) {
        if (const auto& contest = comparison->contest)
            parts << "in turns " + durationText(contest->ms) + " against the built-in kernel " +
                         durationText(contest->baselineMs) + " (" + contestText(*contest) + ')';
        parts << (comparison->difference.pixels == 0
                      ? row.problems.empty() ? "verified"
                                             : "equal here, but with " + countText(row.problems.size(), "mistake")
                      : countText(comparison->difference.pixels, "pixel") + " unlike " + whatWasCompared(*comparison));
    }
    return pathText(source.path) + ": " + parts.join(", ") + (output.empty() ? "" : " -> " + pathText(output));
}

QList<QStringList> raceRows(const std::vector<Lap>& laps) {
    QList<QStringList> rows{{"Device", "Upload", "Kernels", "Download", "Total", "Pixels unlike the first"}};
    for (const Lap& lap : laps) {
        if (lap.failure.empty())
            rows << QStringList{
                racerName(lap.device),         durationText(lap.uploadMs()),
                durationText(lap.kernelsMs()), durationText(lap.downloadMs()),
                durationText(lap.totalMs()),   QString::number(lap.report.comparison->difference.pixels)};
        else
            rows << QStringList{racerName(lap.device), "-", "-", "-", "-", "failed: " + qs(lap.failure)};
    }
    return rows;
}

} // namespace

void BatchPrinter::reach(const Place& place) {
    const double share = (static_cast<double>(place.image - 1) +
                          std::max(0.0, place.page - 1.0) / std::max(place.pages, place.page + 1)) /
                         static_cast<double>(m_images);
    if (place.page > 0)
        showProgress(pathText(place.path) + ", " + pageText(place.page, place.pages),
                     place.pages > 0 ? std::optional(share) : std::nullopt, place.image);
    else if (m_images > 1)
        showProgress(QString("[%1/%2] ").arg(place.image).arg(m_images) + pathText(place.path), share, place.image);
}

void BatchPrinter::hearKernels(const Report& report) {
    printKernelOutput(report);
}

std::string BatchPrinter::describe(const RunRow& row) {
    return m_form == Form::Text ? runLine(row).toStdString() : jsonLine(row.json());
}

void BatchPrinter::tell(const std::string& description, const std::vector<std::string>& notices) {
    if (m_form != Form::Text) {
        printJsonLine(description);
        return;
    }
    printLine(qs(description));
    std::ranges::for_each(notices, printNotice);
}

void BatchPrinter::tellRace(const RunRow& row, const std::vector<Lap>& laps) {
    if (m_form == Form::Text) {
        printTable(raceRows(laps));
        tell(row.source.path.string() + ": " + raceSummary(laps).toStdString(), row.report.notices);
        return;
    }
    for (const Lap& lap : laps) {
        RunRow ofLap{.source = row.source, .report = lap.report, .output = row.output};
        ofLap.report.notices.insert(ofLap.report.notices.begin(), row.report.notices.begin(), row.report.notices.end());
        printJson(
            lap.failure.empty()
                ? ofLap.json()
                : Json{{"input", row.source.path.string()}, {"device", toJson(lap.device)}, {"error", lap.failure}});
    }
}

void BatchPrinter::notice(const std::string& text) {
    printNotice(text);
}

void BatchPrinter::fail(const Path& input, const Error& error) {
    printError(withOptionHint(Failure::from(error)).fullText());
    if (m_form == Form::RowsWithErrors && !input.empty())
        printJson({{"input", input.string()}, {"output", nullptr}, {"error", error.what()}});
}

void BatchPrinter::printTotal(const BatchTotals& totals) const {
    if (m_form != Form::Text || m_images < 2 || totals.done == 0)
        return;
    QStringList parts{QString("%1 of %2 done").arg(totals.done).arg(countText(m_images, "image"))};
    if (totals.failed > 0)
        parts << QString("%1 failed").arg(totals.failed);
    if (totals.objects)
        parts << countText(*totals.objects, "object");
    printLine("Total: " + parts.join(", ") + ", in " + durationText(m_started.ms()));
}

} // namespace umatscope
