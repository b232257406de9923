#include "engine/ops/sieve/Sieve.h"

#include "engine/base/Error.h"
#include "engine/ops/mask/HostMask.h"
#include "engine/ops/sieve/SieveRule.h"
#include "engine/ops/threshold/ThresholdOperation.h"

#include <climits>

namespace umatscope {
namespace {

using Counted = SieveRule::Counted;
using RuleOf = SieveRule (*)(const Values& values, double maskValue);

template <RuleOf ruleOf>
Operation withVersions(Operation operation) {
    operation.onHost = [](const HostCall& call) {
        return hostSieve(call.src, call.gaps, ruleOf(call.values, maskValueOf(call.src).value_or(0)));
    };
    operation.onDevice = [](const DeviceCall& call) { deviceSieve(call, ruleOf(call.values, call.maskValue)); };
    return operation;
}

/// Of the background, only what reaches the border stays.
SieveRule fillHoles(const Values& /*values*/, double maskValue) {
    return {.mask = {.inverts = true}, .counted = Counted::AtBorder, .outcomes = {0, maskValue}};
}

SieveRule minArea(const Values& values, double maskValue) {
    return {.connectivity = connectivityOf(values),
            .needed = static_cast<std::uint32_t>(values.whole("area")),
            .outcomes = {maskValue, 0}};
}

SieveRule clearBorder(const Values& values, double maskValue) {
    return {.connectivity = connectivityOf(values),
            .counted = Counted::AtBorderOrGap,
            .keepsLacking = true,
            .outcomes = {maskValue, 0}};
}

SieveRule hysteresis(const Values& values, double /*maskValue*/) {
    const double thresh = values.number("thresh");
    return {.mask = {std::min(values.number("hysteresis"), thresh)},
            .counted = Counted::AboveSeed,
            .seed = thresh,
            .outcomes = outcomesOf(values)};
}

void settleHysteresis(Values& values, const Shape& input) {
    if (input.channels != 1)
        throw Error("hysteresis works on one channel. Choose one, or grey");
    thresholdOperation().settle(values, input);
}

} // namespace

Operation fillHolesOperation() {
    return withVersions<fillHoles>({.name = "fill-holes",
                                    .title = "Fill holes",
                                    .help = "Fills the background that objects enclose.",
                                    .stage = Stage::Clean});
}

Operation minAreaOperation() {
    return withVersions<minArea>({.name = "min-area",
                                  .title = "Minimum area",
                                  .help = "Drops objects of fewer pixels.",
                                  .stage = Stage::Clean,
                                  .parameters = {{.name = "area",
                                                  .title = "Area",
                                                  .help = "The fewest pixels that an object must have.",
                                                  .domain = Numbers{.range = {0, INT_MAX}, .step = 1},
                                                  .standard = 20.0,
                                                  .slider = {0, 1000},
                                                  .sliderStep = 1},
                                                 connectivityParameter()}});
}

Operation clearBorderOperation() {
    return withVersions<clearBorder>({.name = "clear-border",
                                      .title = "Clear border",
                                      .help = "Drops objects that touch the image's edge, or pixels without data.",
                                      .stage = Stage::Clean,
                                      .parameters = {connectivityParameter()}});
}

Operation hysteresisOperation() {
    const Parameter low{
        .name = "hysteresis",
        .title = "Low",
        .help = "Also selects what lies above this value and is joined by edges to a pixel above thresh.",
        .domain = threshParameter().domain,
        .standardGiven = [](const Values& values, const Subject& subject) -> Value {
            const Depth depth = subject.shape.depth;
            const double thresh = values.find<double>("thresh").value_or(defaultThresh(depth, subject.range));
            return effectiveThresh(depth, std::lerp(subject.range.lowest, thresh, 0.75));
        },
        .sliderFor = threshParameter().sliderFor,
        .spokenName = "the low bound"};
    return withVersions<hysteresis>(
        {.name = "hysteresis",
         .title = "Hysteresis",
         .help = "What is above thresh, with the fainter pixels that hang on it.",
         .stage = Stage::Select,
         .parameters = {maskTypeParameter(), threshParameter(), regionParameter(), low, maxvalParameter()},
         .trigger = "hysteresis",
         .settle = settleHysteresis});
}

} // namespace umatscope
