#include "gui/model/HistoryExport.h"

#include "engine/base/Text.h"
#include "gui/model/ReportJson.h"
#include "gui/support/Format.h"

#include <QJsonDocument>

namespace umatscope {
namespace {

QString textCell(QString text) {
    if (!text.isEmpty() && QString("=+-@\t\r").contains(text.front()))
        text.prepend('\'');
    return '"' + text.replace('"', "\"\"") + '"';
}

QString csvRow(const HistoryEntry& entry) {
    const Report& report = entry.report;
    const KernelRun run = report.kernel.value_or(KernelRun{});
    const auto number = [&](double value) { return entry.failure ? QString() : numberText(value, QLocale::c()); };
    const auto word = [&](std::string_view text) { return textCell(entry.failure ? QString() : qs(text)); };
    QStringList cells{QString::number(entry.number),
                      QString::number(entry.startMs, 'f', 3),
                      textCell(entry.image),
                      entry.origin(),
                      textCell(entry.failure ? entry.failure->fullText() : qs(run.lookup.reason)),
                      word(report.device.name),
                      word(name(report.params.type)),
                      report.local ? QString() : number(report.params.thresh),
                      number(report.params.maxval),
                      word(join(run.lookup.options, " ")),
                      word(run.lookup.key),
                      run.launch.hidCompile ? "true" : "false"};
    const Timings& ms = report.ms;
    for (const double time : {ms.upload, ms.histogram, ms.build, ms.launch, ms.kernel, ms.download, ms.store, ms.total})
        cells << (entry.failure ? QString() : QString::number(time, 'f', 4));
    return cells.join(',');
}

/// Whole microseconds, rounded at both ends, so that rounding never lets a step stick out of its run.
QJsonObject slice(const QString& title, double startMs, double ms, const QJsonObject& arguments = {}) {
    const double start = std::floor(startMs * 1000);
    return {{"name", title},
            {"cat", "umatscope"},
            {"ph", "X"},
            {"pid", 1},
            {"tid", 1},
            {"ts", start},
            {"dur", std::floor((startMs + ms) * 1000) - start},
            {"args", arguments}};
}

} // namespace

QByteArray historyCsv(const History::Entries& entries) {
    QString csv = "run,start_ms,image,origin,reason,device,type,thresh,maxval,options,key,launch_hid_compile,"
                  "upload_ms,histogram_ms,build_ms,launch_ms,kernel_ms,download_ms,store_ms,total_ms\r\n";
    for (const auto& entry : entries)
        csv += csvRow(*entry) + "\r\n";
    return csv.toUtf8();
}

QByteArray historyTrace(const History::Entries& entries) {
    QJsonArray events{
        QJsonObject{{"name", "process_name"}, {"ph", "M"}, {"pid", 1}, {"args", QJsonObject{{"name", "UMatScope"}}}}};
    for (const auto& entry : entries) {
        const Timings& ms = entry->report.ms;
        QJsonObject arguments =
            entry->failure ? QJsonObject{{"error", entry->failure->fullText()}} : toJson(entry->report);
        arguments["input"] = entry->image;
        events << slice(entry->origin(), entry->startMs, ms.total, arguments);
        const bool hidCompile = entry->report.kernel && entry->report.kernel->launch.hidCompile;
        double at = entry->startMs;
        for (const auto& [title, length] : {std::pair{"upload", ms.upload},
                                            {"histogram", ms.histogram},
                                            {"build", ms.build},
                                            {hidCompile ? "launch, with a driver compile" : "launch", ms.launch},
                                            {"download", ms.download},
                                            {"store", ms.store}}) {
            if (length > 0)
                events << slice(title, at, length);
            at += length;
        }
    }
    return QJsonDocument(QJsonObject{{"traceEvents", events}, {"displayTimeUnit", "ms"}})
        .toJson(QJsonDocument::Compact);
}

} // namespace umatscope
