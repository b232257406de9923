#include "engine/ops/local/LocalOperation.h"

#include "engine/base/Error.h"
#include "engine/ops/DeviceCall.h"
#include "engine/ops/local/DeviceLocal.h"
#include "engine/ops/local/HostLocal.h"
#include "engine/ops/threshold/ThresholdOperation.h"

#include <fmt/core.h>

namespace umatscope {
namespace {

LocalMethod methodOf(const Values& values) {
    return parseLocalMethod(values.word("local")).value();
}

LocalParams localParamsOf(const Values& values) {
    return {methodOf(values), values.whole("window"), values.number("offset"), values.number("k")};
}

std::vector<Parameter> parameters() {
    constexpr std::array titles{"Local mean", "Local Gaussian", "Local Niblack", "Local Sauvola"};
    Choices methods;
    for (const LocalMethod method : allLocalMethods)
        methods.all.push_back({std::string(name(method)), titles.at(static_cast<std::size_t>(method))});

    return {{.name = "local",
             .title = "Method",
             .help = "Gives each pixel a threshold of its own.",
             .role = Role::BuildOption,
             .domain = methods,
             .placement = Placement::None,
             .jsonName = "local.method"},
            typeParameter(std::array{ThresholdType::Binary, ThresholdType::BinaryInv}),
            {.name = "window",
             .title = "Window",
             .help = "The side of the square around each pixel. Make it wider than the strokes to keep.",
             .domain = Numbers{.range = {3, maxWindow}, .step = 2},
             .standard = 15.0,
             .slider = {3, 301},
             .sliderStep = 2,
             .jsonName = "local.window",
             .spokenName = "the window"},
            {.name = "offset",
             .title = "Offset",
             .help = "It is subtracted from the local mean or Gaussian. A few levels keep even areas clean.",
             .standard = 0.0,
             .sliderFor =
                 [](const Subject& subject) {
                     const double quarter = subject.range.highest / 4 - subject.range.lowest / 4;
                     return Range{-quarter, quarter};
                 },
             .appliesTo = [](const Values& values) { return !usesSpread(methodOf(values)); },
             .jsonName = "local.offset",
             .spokenName = "the offset"},
            {.name = "k",
             .title = "k",
             .help = "The weight of the local standard deviation in Niblack and Sauvola.",
             .standard = 0.2,
             .slider = {-1, 1},
             .appliesTo = [](const Values& values) { return usesSpread(methodOf(values)); },
             .jsonName = "local.k"},
            maxvalParameter()};
}

void requireUsableDepth(Values& /*values*/, const Shape& input) {
    if (input.depth != Depth::U8 && input.depth != Depth::U16 && input.depth != Depth::F32)
        throw Error(fmt::format("local methods work on u8, u16 and f32, and this image is {}", name(input.depth)));
}

} // namespace

Operation localOperation() {
    return {.name = "local",
            .title = "Local method",
            .help = "Each pixel gets its own threshold, for unevenly lit images.",
            .stage = Stage::Select,
            .parameters = parameters(),
            .trigger = "local",
            .settle = requireUsableDepth,
            .needsDoubles = isFloat,
            .onHost =
                [](const Image& src, const Values& values, const std::stop_token& stop) {
                    return hostLocalThreshold(src, thresholdParamsOf(values), localParamsOf(values), stop);
                },
            .onDevice =
                [](const DeviceCall& call) {
                    call.states.get<DeviceLocal>().threshold(call.cache, call.src, call.dst,
                                                             thresholdParamsOf(call.values), localParamsOf(call.values),
                                                             call.stop);
                },
            .countWrong =
                [](const Image& src, const Values& values, const Image& result) {
                    return countLocalDifferences(src, thresholdParamsOf(values), localParamsOf(values), result);
                }};
}

} // namespace umatscope
