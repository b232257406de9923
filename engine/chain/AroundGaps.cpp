#include "engine/chain/AroundGaps.h"

#include "engine/chain/ShownRange.h"
#include "engine/ops/gaps/Gaps.h"

namespace umatscope {

namespace {

/// What the operation is to take in place of `input`.
std::shared_ptr<Plane> operandFor(Backend& backend, const StepCall& call, const std::shared_ptr<Plane>& input) {
    const Depth depth = input->shape().depth;
    if (call.step.operation->stage == Stage::Prepare && !input->hasFilledGaps)
        return std::make_shared<Plane>(fillGaps(input->onHost(), input->gaps->onHost()));
    // Windows leave out NaN, which only floats can hold.
    if (call.step.values.has("local"))
        return std::make_shared<Plane>(backend.stamp(*input, *input->gaps, NAN, Depth::F32));
    if (call.step.values.has("hysteresis"))
        return std::make_shared<Plane>(backend.stamp(*input, *input->gaps, limits(depth).lowest, depth));
    return input;
}

} // namespace

Plane runAroundGaps(Backend& backend, const StepCall& call, const std::shared_ptr<Plane>& input) {
    const Operation& operation = *call.step.operation;
    if (operation.inHelper != nullptr)
        return backend.run(call);
    const Depth depth = input->shape().depth;
    Step step = call.step;
    if (step.values.has("maxval"))
        step.values.set("maxval", writtenMaxval(step.values, depth));
    const std::shared_ptr<Plane> operand = operandFor(backend, call, input);
    const auto made = std::make_shared<Plane>(
        backend.run({step, *operand, call.subject, call.index, call.request, call.report, call.maskValue}));

    const bool keepsValues = step.values.has("type") && !givesMask(step.values);
    Plane result = operation.stage == Stage::Prepare
                       ? *made
                       : backend.stamp(*made, *input->gaps, keepsValues ? call.request.source.noData.value : 0, depth);
    result.hasFilledGaps = operation.stage == Stage::Prepare;
    if (call.request.keepsAll) {
        result.operand = operand;
        result.unstamped = made;
    }
    return result;
}

Shape workingShape(const Request& request) {
    Shape shape = request.source.image.shape();
    if (request.source.noData && request.chain.selection.has("local"))
        shape.depth = Depth::F32;
    return shape;
}

} // namespace umatscope
