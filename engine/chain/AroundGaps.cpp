#include "engine/chain/AroundGaps.h"

#include "engine/ops/gaps/Gaps.h"

namespace umatscope {

Made runAroundGaps(Backend& backend, const StepCall& call, const std::shared_ptr<Plane>& input,
                   const Request& request) {
    const Operation& operation = *call.step.operation;
    if (operation.gaps == GapRule::Untouched || !operation.givesImage())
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

    const Step step = heldAt(depth, call.step);
    Subject subject = call.subject;
    subject.shape = operand->shape();
    const std::shared_ptr<Plane> made = backend.run({step, *operand, call.other, subject, call.stop}).plane;
    const DataKind kind = step.gives(call.subject).kind;
    const double marker = kind == DataKind::Mask || kind == DataKind::Labels ? 0 : request.source.noData.value;
    Made result{operation.gaps == GapRule::Filled ? std::make_shared<Plane>(*made)
                                                  : withGaps(stampingStep(marker, depth), *made)};
    result.plane->hasFilledGaps = operation.gaps == GapRule::Filled;
    if (request.keepsAll) {
        result.plane->operand = operand;
        result.plane->unstamped = made;
    }
    return result;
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
