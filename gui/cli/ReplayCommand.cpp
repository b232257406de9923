#include "engine/base/Text.h"
#include "engine/recipe/ChainJson.h"
#include "engine/recipe/ReportJson.h"
#include "engine/userkernel/Comparing.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "engine/userkernel/UserKernelRun.h"
#include "gui/cli/ProbeOption.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

Json replayJson(const Document& document, const Report& report) {
    const Capture& capture = *document.source.capture;
    const UserKernelRun& userKernel = *UserKernelRun::of(report.selector());
    Json buffers = Json::array();
    for (const BufferView& view : document.views) {
        buffers += Json{{"argument", report.kernel()->launch.arguments.at(view.argument).name},
                        {"bytes", capture.buffers[view.buffer].before.size()},
                        {"differing_bytes", userKernel.found.differingBytes.at(view.buffer)}};
    }
    const Contest& contest = *report.comparison->contest;
    const Json run = toJson(report);
    Json json{{"input", document.path.string()},
              {"kernel", userKernel.found.entry},
              {"function", textOrNull(capture.function)},
              {"captured_on", capture.device},
              {"kernel_ms", contest.ms},
              {"captured_kernel_ms", contest.baselineMs},
              {"speed", name(contest.verdict)},
              {"differing_samples", userKernel.found.fromCapture.pixels},
              {"largest_difference", toJson(Value(userKernel.found.fromCapture.largest))},
              {"differing_bytes", userKernel.differingBytes()},
              {"buffers", buffers}};
    for (const char* key : {"device", "program", "launch", "ms", "steps", "notices"})
        json[key] = run[key];
    // The step holds only the options that were added to the captured ones, and the row gives them all.
    const std::string added = valueText(report.selector().step.values[key::buildOptions]);
    json["steps"][0]["parameters"][std::string(key::buildOptions)] =
        join(splitOptions(capture.options + ' ' + added), " ");
    return json;
}

QString replayLine(const Document& document, const Report& report) {
    const std::uint64_t differing = UserKernelRun::of(report.selector())->differingBytes();
    const Lookup& lookup = report.kernel()->lookup;
    const Contest& contest = *report.comparison->contest;
    const bool isEdited = UserKernelRun::of(report.selector())->plan.source != document.source.capture->source;
    QStringList parts{qs(report.selector().name()), qs(report.device.name),
                      qs(name(lookup.origin)) + (lookup.origin == Origin::Compiled ? "" : " hit"),
                      "kernel " + durationText(contest.ms)};
    if (isEdited || contest.ms != contest.baselineMs)
        parts << "as captured " + durationText(contest.baselineMs) + " (" + contestText(contest) + ')';
    const Difference& difference = UserKernelRun::of(report.selector())->found.fromCapture;
    const QString largest = roundedText(difference.largest, 3);
    parts << (differing == 0           ? "no byte differs"
              : difference.pixels == 0 ? "all samples within " + largest
                                       : countText(differing, "byte") + " unlike the capture, by up to " + largest);
    return pathText(document.path) + ": " + parts.join(", ");
}

class ReplayCommand : public Command {
public:
    Options options() override {
        const auto isOfUserKernel = [](const Parameter& parameter) {
            return userKernelOperation(Stage::Select).find(parameter.name) != nullptr && parameter.name != key::input;
        };
        return Options{flagOption("verify", "Fail if any byte differs from the capture.", m_verifies),
                       m_shared.toleranceOption(), m_probe.option(),
                       Option{{"o", "output"},
                              "FILE",
                              "a file",
                              "Where to save the values of --probe.",
                              [this](const std::string& text) { return store(m_output, Path(text)); }},
                       jsonOption(m_printsJson)} +
               m_shared.EngineOptions::options() + selectionOptions(m_shared.recipe, isOfUserKernel);
    }

    void complete(const Given& given) override {
        m_input = given.operands.front();
        m_shared.complete(given.options, true);
        if (!m_output.empty() && !m_probe.order)
            throw Error::ofUsage("--output needs --probe");
    }

    ExitStatus run() override {
        if (m_probe.order)
            return m_probe.run(m_shared, m_input, m_output, m_printsJson);
        const Document document = Document::ofCapture(m_input);
        Engine engine(m_shared.storage());
        Evaluation evaluation = engine.evaluator.evaluate(m_shared.recipe.requestFor(document));
        Report& report = evaluation.report();
        requireKnownValues(report);
        printKernelOutput(report);
        report.comparison = compare(evaluation);
        report.comparison->contest = contestOf(engine, evaluation.request(), report);
        engine.finishStoring();
        std::ranges::move(engine.takeNotices(), std::back_inserter(report.notices));
        const std::uint64_t differing = UserKernelRun::of(report.selector())->differingBytes();
        if (const std::string& other = document.source.capture->device; differing > 0 && other != report.device.name)
            report.notices.push_back("It was captured on " + other + ", which may round differently.");
        if (m_printsJson)
            printJson(replayJson(document, report));
        else
            printLine(replayLine(document, report));
        for (const std::string& notice : m_printsJson ? std::vector<std::string>() : report.notices)
            printNotice(notice);
        if (m_verifies && differing > 0 &&
            (m_shared.recipe.tolerance == 0 || UserKernelRun::of(report.selector())->found.fromCapture.pixels > 0))
            throw Error(std::to_string(differing) + " bytes differ from the capture");
        return ExitStatus::Success;
    }

private:
    SharedOptions m_shared;
    ProbeOption m_probe;
    Path m_input;
    Path m_output;
    bool m_verifies = false;
    bool m_printsJson = false;
};

} // namespace

std::unique_ptr<Command> makeReplayCommand() {
    return std::make_unique<ReplayCommand>();
}

} // namespace umatscope
