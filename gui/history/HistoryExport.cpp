#include "gui/history/HistoryExport.h"

#include "engine/base/Text.h"
#include "engine/recipe/CommandText.h"
#include "engine/recipe/OperationTable.h"
#include "engine/recipe/ReportJson.h"
#include "engine/trace/TraceWriter.h"
#include "gui/core/Format.h"

#include <set>
#include <sstream>

namespace umatscope {
namespace {

/// The columns of the parameters that have none among the first ones.
std::vector<const Parameter*> laterParameters() {
    std::vector<const Parameter*> later = selectionParameters();
    std::erase_if(later, [](const Parameter* parameter) {
        return parameter->name == key::type || parameter->name == key::thresh || parameter->name == key::maxval;
    });
    // Released columns keep their places.
    static const std::set<std::string> released{"local",      "method", "region",        "window",
                                                "offset",     "k",      "stride",        "vector-width",
                                                "local-size", "kernel", "build-options", "time-limit"};
    std::ranges::stable_partition(later, [](const Parameter* parameter) { return released.contains(parameter->name); });
    return later;
}

QString cellOf(const QString& text) {
    return qs(textCell(text.toStdString()));
}

QString valueCell(const Value& value) {
    return std::holds_alternative<double>(value) || !isSet(value) ? qs(valueText(value)) : cellOf(qs(valueText(value)));
}

QString csvRow(const HistoryEntry& entry) {
    const Report& report = entry.report;
    const KernelRun run = report.headline() != nullptr ? *report.headline() : KernelRun{};
    const Values values = report.selection();
    const auto word = [&](std::string_view text) { return cellOf(entry.failure ? QString() : qs(text)); };
    const auto time = [&](double ms) { return entry.failure ? QString() : QString::number(ms, 'f', 4); };
    QStringList cells{QString::number(entry.number),
                      QString::number(entry.startMs, 'f', 3),
                      cellOf(entry.input.image),
                      entry.origin(),
                      cellOf(entry.failure ? entry.failure->fullText() : qs(run.lookup.reason)),
                      word(report.device.name),
                      word(valueText(values[key::type])),
                      valueCell(values[key::thresh]),
                      valueCell(values[key::maxval]),
                      word(join(run.lookup.options, " ")),
                      word(run.lookup.key),
                      run.launch.hidCompile ? "true" : "false"};
    const Timings ms = Timings::byJob(report.trace);
    for (const double part :
         {ms.upload, ms.histogram, ms.build, ms.launch, ms.kernel, ms.download, ms.store, ms.total, ms.frame, ms.other})
        cells << time(part);

    const auto stepsOf = [&](Stage stage) {
        std::vector<std::string> texts;
        for (const StepReport& done : report.steps) {
            if (done.step.operation->stage == stage)
                texts.push_back(done.step.text());
        }
        return word(join(texts, " "));
    };
    cells << QString::number(entry.input.page)
          << (parseChannel(entry.input.channel) ? qs(entry.input.channel) : cellOf(qs(entry.input.channel)))
          << stepsOf(Stage::Prepare) << word(run.lookup.kernel);
    for (const Parameter* parameter : laterParameters())
        cells << (values.has(parameter->name) && parameter->applies(values) ? valueCell(values[parameter->name])
                                                                            : QString());
    cells << stepsOf(Stage::Clean) << (report.objects() ? QString::number(*report.objects()) : QString());
    return cells.join(',');
}

} // namespace

QByteArray historyCsv(const History& history) {
    QString csv = "run,start_ms,image,origin,reason,device,type,thresh,maxval,options,key,launch_hid_compile,"
                  "upload_ms,histogram_ms,build_ms,launch_ms,kernel_ms,download_ms,store_ms,total_ms,"
                  "frame_ms,other_ms,page,channel,before,program";
    for (const Parameter* parameter : laterParameters())
        csv += ',' + qs(parameter->name).replace('-', '_');
    csv += ",after,objects\r\n";
    for (const auto& entry : history.entries())
        csv += csvRow(*entry) + "\r\n";
    return csv.toUtf8();
}

QByteArray historyTrace(const History& history) {
    std::ostringstream out;
    TraceWriter writer(out);
    for (const auto& entry : history.entries()) {
        const Trace& trace = entry->report.trace;
        Json arguments =
            entry->failure ? Json{{"error", entry->failure->fullText().toStdString()}} : toJson(entry->report);
        arguments["input"] = entry->input.image.toStdString();
        writer.addRound(
            Event::of(Event::Kind::Step, entry->origin().toStdString(), entry->startMs, trace.endMs - trace.startMs),
            arguments);
    }
    for (const Event& event : history.events())
        writer.add(event);
    writer.finish();
    return QByteArray::fromStdString(std::move(out).str());
}

} // namespace umatscope
