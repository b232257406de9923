#include "engine/own/Comparing.h"

#include "engine/base/Statistics.h"
#include "engine/own/OwnOperation.h"
#include "engine/own/OwnRun.h"
#include "engine/own/capture/Capture.h"

namespace umatscope {
namespace {

double timeBuiltIn(Engine& engine, Request request) {
    request.chain = withBuiltIn(request.chain);
    request.chain.remove(Stage::Clean);
    request.chain.remove(Stage::Measure);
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
    const Value timeLimit = request.chain.selector().values[key::timeLimit];
    request.chain = replayChain(capture);
    request.chain.selector().values.set(key::timeLimit, timeLimit);
    return engine.evaluator.evaluate(request, Purpose::Background).report().selector().kernelMs();
}

} // namespace

bool isComparable(const Evaluation& evaluation) {
    return evaluation.request().reference || evaluation.report().comparesWithHost();
}

Comparison compare(Engine& engine, Evaluation& evaluation, std::optional<double> baselineMs) {
    using enum Comparison::Against;
    const Request& request = evaluation.request();
    if (const Reference& reference = request.reference)
        return {evaluation.countUnlikeReference(),
                reference.from == Capture ? timeCaptured(engine, evaluation, baselineMs) : reference.kernelMs,
                reference.from};
    return {evaluation.countWrong(evaluation.report().selectorIndex()),
            baselineMs ? *baselineMs : timeBuiltIn(engine, request), Host};
}

Chain replayChain(const Capture& capture) {
    return {{{&ownKernelOperation(Stage::Select),
              {{key::kernel, SourceFile{{}, std::make_shared<const std::string>(capture.source)}},
               {key::entry, capture.kernel},
               {key::buildOptions, capture.options}}}}};
}

} // namespace umatscope
