#include "engine/chain/Comparing.h"

#include "engine/base/Statistics.h"

namespace umatscope {
namespace {

double timeBuiltIn(Engine& engine, Request request) {
    request.chain = request.chain.builtIn().uncleaned();
    request.timedStep = request.chain.selectorIndex();
    std::vector<double> times(3);
    for (double& time : times)
        time = engine.evaluator.evaluate(request, Purpose::Background).report().selector().kernelMs();
    return median(times);
}

double timeCaptured(Engine& engine, Evaluation& evaluation, std::optional<double> knownMs) {
    const auto launchOf = [](const Report& report) {
        const KernelPlan& plan = report.selector().own->plan;
        return std::tie(plan.source, plan.options, plan.entry, plan.local);
    };
    Request request = evaluation.request();
    const Capture& capture = *request.source.capture;
    if (launchOf(evaluation.report()) ==
        std::tuple(capture.source, splitOptions(capture.options), capture.kernel, std::optional<WorkSize>()))
        return evaluation.report().selector().kernelMs();
    if (knownMs)
        return *knownMs;
    const Value timeLimit = request.chain.selection["time-limit"];
    request.chain = replayChain(capture);
    request.chain.selection.set("time-limit", timeLimit);
    return engine.evaluator.evaluate(request, Purpose::Background).report().selector().kernelMs();
}

} // namespace

bool isComparable(const Evaluation& evaluation) {
    return evaluation.request().reference || evaluation.request().source.capture ||
           evaluation.report().hasEditedThreshold();
}

Comparison compare(Engine& engine, Evaluation& evaluation, std::optional<double> baselineMs) {
    using enum Comparison::Against;
    const Request& request = evaluation.request();
    if (request.source.capture)
        return {evaluation.countUnlikeReference(), timeCaptured(engine, evaluation, baselineMs), Capture};
    if (const Reference& reference = request.reference)
        return {evaluation.countUnlikeReference(), reference.kernelMs, reference.path.empty() ? Pinned : File};
    return {evaluation.countWrong(evaluation.report().selectorIndex()),
            baselineMs ? *baselineMs : timeBuiltIn(engine, request), Host};
}

Chain replayChain(const Capture& capture) {
    return {{{"kernel", SourceFile{{}, std::make_shared<const std::string>(capture.source)}},
             {"entry", capture.kernel},
             {"build-options", capture.options}}};
}

} // namespace umatscope
