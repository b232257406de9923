#include "engine/chain/NoDataRule.h"

#include "engine/ops/gaps/Gaps.h"
#include "engine/ops/mask/HostMask.h"

namespace umatscope {
namespace {

/// Only the valid pixels of a user's kernel tell whether its result is a mask, whose gaps must hold 0.
Image withGapsMarked(const Image& result, const Image& gaps, double noData) {
    const Image cleared = hostStamp(result, gaps, 0, result.depth());
    return noData == 0 || maskValueOf(cleared) ? cleared : hostStamp(result, gaps, noData, result.depth());
}

} // namespace

StepResult runOnValidPixels(Backend& backend, const StepCall& call, double noDataValue, Operands& operands) {
    const Operation& operation = *call.step.operation;
    const std::shared_ptr<Plane> input = operands.input;
    if (!input->gaps || !operation.givesImage()) {
        StepResult result = backend.run(call);
        operands.output = result.plane;
        return result;
    }

    const Depth depth = input->shape().depth;
    const auto beforehand = [&](const Step& step) {
        operands.input = backend.run({step, *input, input->gaps.get()}).plane;
    };
    if (operation.gaps == GapRule::Filled && !input->hasFilledGaps)
        beforehand(fillingStep());
    else if (operation.gaps == GapRule::NotANumber)
        beforehand(stampingStep(NAN, Depth::F32));
    else if (operation.gaps == GapRule::Lowest)
        beforehand(stampingStep(limits(depth).lowest, depth));

    Subject subject = call.subject;
    subject.shape = operands.input->shape();
    StepResult result =
        backend.run({heldAt(depth, call.step), *operands.input, call.other, subject, call.stop, call.slot,
                     call.wantsMedian, call.tolerance, call.measurand, call.mayQueue, true, call.chosenOnDevice});
    operands.output = result.plane;

    const Content content = call.step.gives(call.subject);
    if (operation.stage == Stage::Prepare)
        result.plane->hasFilledGaps = operation.gaps == GapRule::Filled || input->hasFilledGaps;
    else if (content.kind == DataKind::Unknown)
        result.plane =
            std::make_shared<Plane>(withGapsMarked(operands.output->onHost(), input->gapsOnHost(), noDataValue));
    else
        result.plane =
            backend
                .run({.step = stampingStep(content.kind == DataKind::Image ? noDataValue : 0, depth),
                      .input = *operands.output,
                      .other = input->gaps.get(),
                      .subject = {{operands.output->shape(), content.range, content.kind, content.maskValue}},
                      .mayStayPacked = call.mayStayPacked})
                .plane;
    result.plane->gaps = input->gaps;
    return result;
}

Step heldAt(Depth depth, Step step) {
    if (step.values.has(key::maxval))
        step.values.set(key::maxval, writtenMaxval(step.values, depth));
    return step;
}

} // namespace umatscope
