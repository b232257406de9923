#include "engine/chain/AroundGaps.h"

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

Made runAroundGaps(Backend& backend, const StepCall& call, const std::shared_ptr<Plane>& input,
                   const Request& request) {
    const Operation& operation = *call.step.operation;
    if (!operation.givesImage())
        return backend.run(call);
    const auto withGaps = [&](const Step& step, Plane& plane) {
        return backend.run({step, plane, input->gaps.get()}).plane;
    };
    const Depth depth = input->shape().depth;
    std::shared_ptr<Plane> operand = input;
    if (operation.gaps == GapRule::Filled && !input->hasFilledGaps)
        operand = withGaps(fillingStep(), *input);
    else if (operation.gaps == GapRule::NotANumber)
        operand = withGaps(stampingStep(NAN, Depth::F32), *input);
    else if (operation.gaps == GapRule::Lowest)
        operand = withGaps(stampingStep(limits(depth).lowest, depth), *input);

    Subject subject = call.subject;
    subject.shape = operand->shape();
    Made made = backend.run({heldAt(depth, call.step), *operand, call.other, subject, call.stop, call.slot,
                             call.wantsMedian, call.tolerance, call.previous, call.measurand});
    if (operation.stage == Stage::Prepare) {
        // The selection that follows sets the gaps anew.
        made.plane->hasFilledGaps = operation.gaps == GapRule::Filled || input->hasFilledGaps;
    } else {
        const std::shared_ptr<Plane> unstamped = made.plane;
        const double noData = request.source.noData.value;
        const DataKind kind = call.step.gives(call.subject).kind;
        made.plane = kind == DataKind::Unknown
                         ? std::make_shared<Plane>(withGapsMarked(unstamped->onHost(), input->gapsOnHost(), noData))
                         : withGaps(stampingStep(kind == DataKind::Image ? noData : 0, depth), *unstamped);
        made.plane->unstamped = request.keepsAll ? unstamped : nullptr;
    }
    made.plane->operand = request.keepsAll ? operand : nullptr;
    return made;
}

Step heldAt(Depth depth, Step step) {
    if (step.values.has(key::maxval))
        step.values.set(key::maxval, writtenMaxval(step.values, depth));
    return step;
}

Shape workingShape(const Request& request) {
    Shape shape = request.source.image.shape();
    if (request.source.noData && request.chain.selector().operation->gaps == GapRule::NotANumber)
        shape.depth = Depth::F32;
    return shape;
}

} // namespace umatscope
