#include "engine/batch/CheckedRun.h"

#include "engine/base/Text.h"

#include <fmt/format.h>

namespace umatscope {

namespace {

void check(const BatchOrder& order, Evaluation& evaluation) {
    Report& report = evaluation.report();
    const auto requireNone = [&](const Comparison& comparison) {
        if (comparison.difference.pixels > 0)
            throw Error(
                std::to_string(comparison.difference.pixels) + " pixels differ from " + whatWasCompared(comparison) +
                (comparison.difference.largest > 0 ? fmt::format(", by up to {:g}", comparison.difference.largest)
                                                   : "") +
                (report.unwrittenText().empty() ? "" : ". The kernel leaves " + report.unwrittenText()));
    };
    if (evaluation.request().reference.truth)
        report.score = evaluation.score();
    if (order.verify)
        requireNone(report.comparison.emplace(Comparison{{evaluation.verify()}}));
    if (isComparable(evaluation))
        report.comparison = compare(evaluation);
    if (order.verify)
        requireNone(*report.comparison);
    if (order.verify && report.userKernel() != nullptr && report.userKernel()->strayBytes > 0)
        throw Error(fmt::format("the kernel writes {} beyond the ends of the rows. \"umatscope check\" finds the line",
                                counted(report.userKernel()->strayBytes, "byte")));

    if (order.verify && !order.recipe.reference && report.userKernel() != nullptr && !report.comparesWithHost())
        report.notices.emplace_back("Your kernel has no host version, so only the other steps are verified. "
                                    "--reference checks the whole result.");
}

} // namespace

std::pair<Evaluation, Image> runChecked(Engine& engine, const BatchOrder& order, BatchListener& listener,
                                        const std::string& subject, const Request& request, bool needsResult,
                                        const std::optional<Contest>& known) {
    try {
        Image result;
        Evaluation evaluation = engine.evaluator.evaluate(
            request, Purpose::Chain, [&](Evaluation& made) { result = needsResult ? made.holdResult() : Image(); });
        requireKnownValues(evaluation.report());
        if (request.chain.measures() && !evaluation.objects())
            throw Error(evaluation.report().steps.back().notices.front());
        listener.hearKernels(evaluation.report());
        check(order, evaluation);
        if (Report& report = evaluation.report(); isComparable(evaluation))
            report.comparison->contest = known ? known : contestOf(engine, evaluation.request(), report);
        return {std::move(evaluation), result};
    } catch (const Error& error) {
        if (error.details().isUsage)
            throw;
        throw Error(subject + ": " + error.what(), error.details());
    }
}

} // namespace umatscope
