#include "engine/chain/ShownRange.h"

namespace umatscope {

double writtenMaxval(const Values& selector, Depth depth) {
    const Range held = limits(depth);
    return visitDepth(depth, [&]<class T>(T) -> double {
        return saturate<T>(std::clamp(selector.number("maxval"), held.lowest, held.highest));
    });
}

Range rangeAfter(const StepReport& done, const Subject& input, Plane& output) {
    const Depth depth = output.shape().depth;
    if (done.own && done.own->plan.range)
        return *done.own->plan.range;
    if (depth != input.shape.depth)
        return depth == Depth::U8 ? limits(depth) : finiteRange(output.onHost());
    if (done.step.operation->resultRange != nullptr)
        return done.step.operation->resultRange(input);
    // A binary result runs from 0 to maxval. The other types hold values of their input.
    if (!done.step.values.has("maxval") || (done.step.values.has("type") && !givesMask(done.step.values)))
        return input.range;
    const double maxval = writtenMaxval(done.step.values, depth);
    return maxval == 0 ? Range{0, 1} : Range{std::min(0.0, maxval), std::max(0.0, maxval)};
}

} // namespace umatscope
