#include "engine/chain/Engine.h"
#include "engine/own/OwnOperation.h"
#include "engine/own/capture/CaptureFile.h"
#include "gui/cli/ChainOptions.h"
#include "gui/cli/Commands.h"
#include "gui/cli/ReportJson.h"
#include "gui/core/Format.h"
#include "gui/tune/TuningText.h"

namespace umatscope {
namespace {

void printRows(const TuningReport& report) {
    for (const Candidate& candidate : report.allCandidates()) {
        const auto ifOk = [&](double value) { return candidate.ok() ? QJsonValue(value) : QJsonValue(); };
        NamedNumbers defines;
        for (const TuningAxis& axis : report.sweep.grid().axes) {
            if (axis.isDefine)
                defines[axis.name] = candidate.config.number(axis.name);
        }
        const auto ifRated = [&](double value) { return report.hasRates() ? ifOk(value) : QJsonValue(); };
        printJson({{"stride", toJson(candidate.config[key::stride])},
                   {"vector_width", toJson(candidate.config[key::vectorWidth])},
                   {"local", toJson(candidate.config[key::localSize])},
                   {"defines", toJson(Value(defines))},
                   {"ms", ifOk(candidate.ms)},
                   {"gb_per_s", ifRated(report.rateOf(candidate))},
                   {"copy_share", ifRated(report.copyShareOf(candidate))},
                   {"ok", candidate.ok()},
                   {"error", candidate.ok() ? QJsonValue() : qs(candidate.failure)},
                   {"best", report.isWinner(candidate)},
                   {"default", candidate.config == report.sweep.standard()},
                   {"opencv", isOpenCvChoice(candidate.config)},
                   {"device", toJson(report.device)}});
    }
}

ExitStatus forgetWinner(Engine& engine, const Request& request, bool json) {
    const Shape& shape = request.source.image.shape();
    const DeviceInfo& device = engine.devices.require(request.device, Needs::of(request.chain.steps(), shape)).info();
    const bool existed = engine.winners.forget(WinnerKey::of(device, shape));
    if (json)
        printJson({{"forgotten", existed}});
    else
        printLine(existed ? "The winner is forgotten." : "No winner is stored for this device and such an image.");
    return ExitStatus::Success;
}

} // namespace

ExitStatus tuneImage(const Options& options) {
    const Recipe& recipe = options.recipe;
    const Path& input = options.images.front();
    const Request request = recipe.requestFor(looksLikeCapture(input) ? Document::ofCapture(input)
                                                                      : Document::read(input, recipe.reading()));
    Engine engine(options.storage());
    if (options.forget)
        return forgetWinner(engine, request, options.json);

    if (request.chain.focused().values.has(key::set))
        requireKnownValues(engine.evaluator.evaluate(request, Purpose::Background).report());
    Tuner tuner(request, options.fullGrid ? Search::FullGrid : Search::Quick);
    const TuningReport& report = tuner.step(engine);
    while (!tuner.step(engine).sweep.isDone())
        showProgress(QString("%1 %  ").arg(qRound(100 * report.sweep.progress())) + tuningSummary(report));
    engine.finishStoring();
    std::vector<std::string> notices = engine.takeNotices();
    notices.insert(notices.end(), report.notices.begin(), report.notices.end());
    for (const std::string& notice : notices)
        printError("notice: " + qs(notice));
    if (options.json) {
        printRows(report);
    } else {
        QList<QStringList> rows{candidateHeadings(report)};
        for (const Candidate& candidate : fastestFirst(report))
            rows << candidateCells(report, candidate, {"winner", "as OpenCV", ", "});
        printTable(rows);
        printLine('\n' + qs(report.device.name) + ": " + tuningSummary(report));
    }
    if (!report.sweep.winner())
        throw Error("every candidate failed, the first with: " + report.sweep.candidates().front().failure);
    return ExitStatus::Success;
}

} // namespace umatscope
