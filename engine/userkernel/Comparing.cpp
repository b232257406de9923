#include "engine/userkernel/Comparing.h"

#include "engine/userkernel/HelpedKernel.h"
#include "engine/userkernel/UserKernelOperation.h"

namespace umatscope {
namespace {

/// The step that the focused one has to beat.
std::optional<Step> rivalOf(const Request& request, const StepReport& done) {
    const Reference& reference = request.reference;
    if (!reference)
        return Step{&thresholdOperation(), done.step.values};
    if (reference.from == Reference::From::Capture)
        return replayChain(*request.source.capture).selector();
    const bool canRunThere = reference.step && (reference.step->operation->takesSource() ||
                                                reference.step->operation == &thresholdOperation());
    return canRunThere && reference.step->operation->stage == done.step.operation->stage ? reference.step
                                                                                         : std::nullopt;
}

} // namespace

std::optional<Contest> duelWithRival(Engine& engine, const Request& request, const Report& report) {
    const StepReport* done = report.userKernel();
    std::optional<Step> rival = done != nullptr ? rivalOf(request, *done) : std::nullopt;
    std::optional<Contest> contest;
    if (!rival)
        return contest;
    if (!rival->operation->takesSource())
        rival->values.unset(key::buildOptions);
    withKernelOf(engine, request, [&](HelpedKernel& kernel) {
        HelperJob& job = kernel.job;
        job.rival = kernel.runner.rivalPlan(kernel.call, *rival);
        if (job.rival == job.plan)
            contest = {done->kernelMs(), done->kernelMs()};
        else if (job.rival.inputs == job.plan.inputs)
            contest = kernel.ask(HelperJob::Kind::Duel).contest;
    });
    return contest;
}

Chain replayChain(const Capture& capture) {
    return {{{&userKernelOperation(Stage::Select),
              {{key::kernel, SourceFile{{}, std::make_shared<const std::string>(capture.source)}},
               {key::entry, capture.kernel}}}}};
}

} // namespace umatscope
