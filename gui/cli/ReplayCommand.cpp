#include "engine/own/Comparing.h"
#include "engine/own/OwnRun.h"
#include "gui/cli/ChainOptions.h"
#include "gui/cli/Commands.h"
#include "gui/cli/ReportJson.h"
#include "gui/core/Format.h"

#include <QJsonArray>

namespace umatscope {
namespace {

QJsonObject replayJson(const Document& document, const Report& report) {
    const Capture& capture = *document.source.capture;
    const OwnRun& own = *report.selector().own;
    QJsonArray buffers;
    for (const BufferView& view : document.views) {
        buffers << QJsonObject{{"argument", qs(report.kernel()->launch.arguments.at(view.argument).name)},
                               {"bytes", static_cast<qint64>(capture.buffers[view.buffer].before.size())},
                               {"differing_bytes", static_cast<qint64>(own.found.differingBytes.at(view.buffer))}};
    }
    const QJsonObject run = toJson(report);
    QJsonObject json{{"input", pathText(document.path)},
                     {"kernel", qs(own.found.entry)},
                     {"function", capture.function.empty() ? QJsonValue() : qs(capture.function)},
                     {"captured_on", qs(capture.device)},
                     {"kernel_ms", report.selector().kernelMs()},
                     {"captured_kernel_ms", *report.comparison->baselineMs},
                     {"differing_bytes", static_cast<qint64>(own.differingBytes())},
                     {"buffers", buffers}};
    for (const char* key : {"device", "program", "launch", "ms", "steps", "notices"})
        json[key] = run[key];
    return json;
}

QString replayLine(const Document& document, const Report& report) {
    const std::uint64_t differing = report.selector().own->differingBytes();
    const Lookup& lookup = report.kernel()->lookup;
    QStringList parts{qs(report.selector().name()), qs(report.device.name),
                      qs(name(lookup.origin)) + (lookup.origin == Origin::Compiled ? "" : " hit"),
                      "kernel " + durationText(report.selector().kernelMs())};
    if (report.selector().kernelMs() != report.comparison->baselineMs)
        parts << "as captured " + durationText(*report.comparison->baselineMs);
    parts << (differing == 0 ? "no byte differs" : countText(differing, "byte") + " unlike the capture");
    return pathText(document.path) + ": " + parts.join(", ");
}

} // namespace

ExitStatus replayCapture(const Options& options) {
    const Document document = Document::ofCapture(options.images.front());
    Engine engine(options.storage());
    Evaluation evaluation = engine.evaluator.evaluate(options.recipe.requestFor(document));
    Report& report = evaluation.report();
    requireKnownValues(report);
    printKernelOutput(report);
    report.comparison = compare(engine, evaluation);
    engine.finishStoring();
    std::ranges::move(engine.takeNotices(), std::back_inserter(report.notices));
    const std::uint64_t differing = report.selector().own->differingBytes();
    if (const std::string& other = document.source.capture->device; differing > 0 && other != report.device.name)
        report.notices.push_back("It was captured on " + other + ", which may round differently.");
    if (options.json)
        printJson(replayJson(document, report));
    else
        printLine(replayLine(document, report));
    for (const std::string& notice : options.json ? std::vector<std::string>() : report.notices)
        printError("notice: " + qs(notice));
    if (options.verify && differing > 0)
        throw Error(std::to_string(differing) + " bytes differ from the capture");
    return ExitStatus::Success;
}

} // namespace umatscope
