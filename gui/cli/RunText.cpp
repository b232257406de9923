#include "gui/cli/RunText.h"

#include "engine/trace/Timings.h"
#include "gui/cli/ChainJson.h"
#include "gui/cli/CommandText.h"
#include "gui/cli/Console.h"
#include "gui/cli/ReportJson.h"
#include "gui/core/Format.h"
#include "gui/race/RaceText.h"
#include <QJsonArray>

namespace umatscope {

namespace {

void addMetadata(QJsonObject& image, const Metadata& metadata, std::size_t gaps) {
    if (const auto& dpi = metadata.resolution)
        image["dpi"] = QJsonArray{dpi->x, dpi->y};
    if (const auto& size = metadata.pixelSize)
        image["pixel_size"] = QJsonObject{{"width", size->width}, {"height", size->height}, {"unit", qs(size->unit)}};
    if (const auto& value = metadata.noData)
        image["nodata"] = std::isnan(*value) ? QJsonValue("nan") : toJson(Value(*value));
    if (metadata.noData || gaps > 0)
        image["nodata_pixels"] = static_cast<qint64>(gaps);
}

} // namespace

RunSubject::RunSubject(const Document& document)
    : path(document.path), page(document.page), pages(document.decoded.pages), shape(document.decoded.image.shape()),
      channel(document.channelName()), metadata(document.metadata()) {}

QJsonObject runJson(const RunSubject& subject, const Report& report, const Path& output) {
    QJsonObject json = toJson(report);
    QJsonObject image = json["image"].toObject();
    image["channels"] = colourChannels(subject.shape);
    image["alpha"] = hasAlpha(subject.shape);
    image["pages"] = subject.pages;
    addMetadata(image, subject.metadata, report.gaps);
    json["image"] = image;
    json["page"] = subject.page;
    json["channel"] = qs(subject.channel);
    json["input"] = pathText(subject.path);
    json["output"] = output.empty() ? QJsonValue() : pathText(output);
    return json;
}

const char* whatWasCompared(const Comparison& comparison) {
    return comparison.against == Comparison::Against::Host ? "the host version" : "the reference";
}

QString runLine(const RunSubject& subject, const Report& report, const Path& output) {
    const QLocale c = QLocale::c();
    QStringList parts{
        QString("%1 x %2 %3").arg(report.shape.width).arg(report.shape.height).arg(qs(name(report.shape.depth))),
        qs(report.summary()), qs(report.device.name)};
    if (subject.pages > 1)
        parts.prepend(QString("page %1 of %2").arg(subject.page).arg(subject.pages));
    const Timings ms = Timings::byJob(report.trace);
    if (const KernelRun* run = report.headline()) {
        const Lookup& lookup = run->lookup;
        parts << qs(name(lookup.origin)) + (lookup.origin == Origin::Compiled ? " (" : " hit (") + qs(lookup.reason) +
                     ")"
              << "kernel " + durationText(ms.kernel, c);
    }
    if (report.launchSource == LaunchSource::Tuned)
        parts << "tuned";
    parts << "total " + durationText(ms.total, c);
    if (const auto& comparison = report.comparison) {
        if (comparison->baselineMs)
            parts << "built-in kernel " + durationText(*comparison->baselineMs);
        parts << (comparison->differingPixels == 0
                      ? "verified"
                      : countText(comparison->differingPixels, "pixel") + " unlike " + whatWasCompared(*comparison));
    }
    return pathText(subject.path) + ": " + parts.join(", ") + (output.empty() ? "" : " -> " + pathText(output));
}

void printRace(const std::vector<Lap>& laps, const RunSubject& subject, const Path& output,
               const std::vector<std::string>& notices, bool json) {
    QList<QStringList> rows{{"Device", "Upload", "Kernels", "Download", "Total", "Pixels unlike the first"}};
    for (Lap lap : laps) {
        lap.report.notices.insert(lap.report.notices.begin(), notices.begin(), notices.end());
        if (json && lap.failure.empty())
            printJson(runJson(subject, lap.report, output));
        else if (json)
            printJson({{"input", pathText(subject.path)}, {"device", toJson(lap.device)}, {"error", qs(lap.failure)}});
        else if (lap.failure.empty())
            rows << QStringList{shortName(lap.device),         durationText(lap.uploadMs()),
                                durationText(lap.kernelsMs()), durationText(lap.downloadMs()),
                                durationText(lap.totalMs()),   QString::number(lap.report.comparison->differingPixels)};
        else
            rows << QStringList{shortName(lap.device), "-", "-", "-", "-", "failed: " + qs(lap.failure)};
    }
    if (json)
        return;
    printTable(rows);
    printLine(pathText(subject.path) + ": " + raceSummary(laps));
    for (const std::string& notice : notices)
        printError("notice: " + qs(notice));
}

} // namespace umatscope
