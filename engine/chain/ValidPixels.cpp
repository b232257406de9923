#include "engine/chain/ValidPixels.h"

#include "engine/ops/mask/HostMask.h"
#include "engine/ops/nodata/NoDataMask.h"

namespace umatscope {
namespace {

/// Only the valid pixels of a user's kernel tell whether its result is a mask, whose no-data pixels must hold 0.
Image withNoDataMarked(const Image& result, const Image& noDataMask, double noData) {
    const Image cleared = hostStamp(result, noDataMask, 0, result.depth());
    return noData == 0 || maskValueOf(cleared) ? cleared : hostStamp(result, noDataMask, noData, result.depth());
}

} // namespace

StepResult runOnValidPixels(Backend& backend, const StepCall& call, double noDataValue, Operands& operands) {
    const Operation& operation = *call.step.operation;
    const std::shared_ptr<Plane> input = operands.input;
    if (!input->noDataMask || !operation.givesImage()) {
        StepResult result = backend.run(call);
        operands.output = result.plane;
        return result;
    }

    const Depth depth = input->shape().depth;
    const auto beforehand = [&](const Step& step) {
        operands.input = backend.run({step, *input, input->noDataMask.get()}).plane;
    };
    if (operation.noData == NoDataRule::Filled && !input->hasFilledNoData)
        beforehand(fillingStep());
    else if (operation.noData == NoDataRule::NotANumber)
        beforehand(stampingStep(NAN, Depth::F32));
    else if (operation.noData == NoDataRule::Lowest)
        beforehand(stampingStep(limits(depth).lowest, depth));

    StepInput stepInput = call.stepInput;
    stepInput.shape = operands.input->shape();
    StepResult result =
        backend.run({heldAt(depth, call.step), *operands.input, call.other, stepInput, call.stop, call.slot,
                     call.wantsMedian, call.tolerance, call.measurand, call.mayQueue, true, call.chosenOnDevice});
    operands.output = result.plane;

    const Content content = call.step.gives(call.stepInput);
    if (operation.stage == Stage::Prepare)
        result.plane->hasFilledNoData = operation.noData == NoDataRule::Filled || input->hasFilledNoData;
    else if (content.kind == DataKind::Unknown)
        result.plane =
            std::make_shared<Plane>(withNoDataMarked(operands.output->onHost(), input->noDataOnHost(), noDataValue));
    else
        result.plane =
            backend
                .run({.step = stampingStep(content.kind == DataKind::Image ? noDataValue : 0, depth),
                      .input = *operands.output,
                      .other = input->noDataMask.get(),
                      .stepInput = {{operands.output->shape(), content.range, content.kind, content.maskValue}},
                      .mayStayPacked = call.mayStayPacked})
                .plane;
    result.plane->noDataMask = input->noDataMask;
    return result;
}

Step heldAt(Depth depth, Step step) {
    if (step.values.has(key::maxval))
        step.values.set(key::maxval, writtenMaxval(step.values, depth));
    return step;
}

} // namespace umatscope
