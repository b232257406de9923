#include "engine/capture/CaptureFile.h"
#include "engine/chain/Engine.h"
#include "engine/recipe/OperationTable.h"
#include "engine/recipe/ReportJson.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "gui/cli/SharedOptions.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"
#include "gui/core/text/TuningText.h"

namespace umatscope {
namespace {

void printRows(const TuningReport& report) {
    for (const Candidate& candidate : report.allCandidates()) {
        const auto ifOk = [&](double value) { return candidate.ok() ? Json(value) : Json(); };
        NamedNumbers defines;
        for (const TuningAxis& axis : report.sweep.grid().axes) {
            if (axis.isDefine)
                defines[axis.name] = candidate.config.number(axis.name);
        }
        const auto ifRated = [&](double value) { return report.hasRates() ? ifOk(value) : Json(); };
        printJson({{"stride", toJson(candidate.config[key::stride])},
                   {"vector_width", toJson(candidate.config[key::vectorWidth])},
                   {"local", toJson(candidate.config[key::localSize])},
                   {"defines", toJson(Value(defines))},
                   {"ms", ifOk(candidate.ms)},
                   {"gb_per_s", ifRated(report.rateOf(candidate))},
                   {"copy_share", ifRated(report.copyShareOf(candidate))},
                   {"ok", candidate.ok()},
                   {"error", textOrNull(candidate.failure)},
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

bool isOfTunableOperation(const Parameter& parameter) {
    return std::ranges::any_of(operations(), [&](const Operation& operation) {
        return operation.find(parameter.name) != nullptr &&
               std::ranges::any_of(operation.parameters, &Parameter::isTunable);
    });
}

class TuneCommand : public Command {
public:
    Options options() override {
        return Options{flagOption("full", "Try the full grid.", m_triesAll),
                       flagOption("forget", "Remove the stored winner for such an image.", m_forgets),
                       jsonOption(m_printsJson)} +
               m_shared.options(isOfTunableOperation);
    }

    void complete(const Given& given) override {
        m_input = given.operands.front();
        m_shared.complete(given.options, looksLikeCapture(m_input));
    }

    ExitStatus run() override {
        const Request request = m_shared.recipe.requestFor(m_shared.open(m_input));
        Engine engine(m_shared.storage());
        if (m_forgets)
            return forgetWinner(engine, request, m_printsJson);

        if (request.chain.takesSource() && !request.chain.focused().operation->hasHostVersion())
            requireKnownValues(engine.evaluator.evaluate(request, Purpose::Background).report());
        Tuner tuner(request, m_triesAll ? Search::FullGrid : Search::Quick);
        const TuningReport& report = tuner.step(engine);
        while (!tuner.step(engine).sweep.isDone())
            showProgress(tuningSummary(report), report.sweep.progress());
        engine.finishStoring();
        std::vector<std::string> notices = engine.takeNotices();
        notices.insert(notices.end(), report.notices.begin(), report.notices.end());
        for (const std::string& notice : notices)
            printNotice(notice);
        if (m_printsJson) {
            printRows(report);
        } else {
            QList<QStringList> rows{candidateHeadings(report)};
            for (const Candidate& candidate : fastestFirst(report))
                rows << candidateCells(report, candidate, {"winner", "as OpenCV", ", "});
            printTable(rows);
            printLine('\n' + qs(report.device.name) + ": " + tuningSummary(report));
        }
        if (!m_printsJson && report.sweep.winner() && request.chain.takesSource() &&
            !request.chain.focused().operation->takesWinner)
            printNotice("This winner is not stored. To keep it, make its values the defaults in the kernel's text.");
        if (!report.sweep.winner())
            throw Error("every candidate failed, the first with: " + report.sweep.candidates().front().failure);
        return ExitStatus::Success;
    }

private:
    SharedOptions m_shared;
    Path m_input;
    bool m_triesAll = false;
    bool m_forgets = false;
    bool m_printsJson = false;
};

} // namespace

std::unique_ptr<Command> makeTuneCommand() {
    return std::make_unique<TuneCommand>();
}

} // namespace umatscope
