#include "engine/ops/local/LocalOperation.h"

#include "engine/ops/Presentation.h"
#include "engine/ops/call/DeviceCall.h"
#include "engine/ops/local/Bernsen.h"
#include "engine/ops/local/DeviceLocal.h"
#include "engine/ops/local/HostLocal.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <cmath>

namespace umatscope {
namespace {

LocalMethod methodOf(const Values& values) {
    return parseLocalMethod(valueText(values["local"])).value_or(LocalMethod::Mean);
}

LocalParams localParamsOf(const Values& values) {
    return {methodOf(values),   values.whole("window"),   values.number("offset"),
            values.number("k"), values.find<double>("r"), values.number("contrast")};
}

double usualR(const Values& values, const StepInput& stepInput) {
    return LocalParams{methodOf(values)}.spreadScale(stepInput.shape.depth);
}

/// The depth's own R suits data that fills the depth, or floats from 0 to 1. For other data this gives a better one.
std::optional<double> betterR(const StepInput& input) {
    const double top = input.range.highest;
    const bool isUnsuited =
        isFloat(input.shape.depth) ? top > 4 : top >= 1 && top < limits(input.shape.depth).highest / 4;
    return isUnsuited ? std::optional((std::exp2(std::ceil(std::log2(top + 1))) - 1) / 2) : std::nullopt;
}

std::string adviseOnR(const Values& values, const StepInput& input) {
    const std::optional<double> better = betterR(input);
    if (!usesR(methodOf(values)) || !better || values.number("r") != usualR(values, input))
        return {};
    return fmt::format("R is {}, which does not suit values that reach {:g}. Try {:g} (--r).", values.number("r"),
                       input.range.highest, *better);
}

bool isBernsen(const Values& values) {
    return methodOf(values) == LocalMethod::Bernsen;
}

std::vector<Parameter> parameters() {
    constexpr std::array titles{"Local mean", "Local Gaussian", "Local Niblack",    "Local Sauvola",
                                "Local Wolf", "Local NICK",     "Local Phansalkar", "Local Bernsen"};
    Choices methods;
    for (const LocalMethod method : allLocalMethods)
        methods.all.push_back({std::string(name(method)), titles.at(static_cast<std::size_t>(method))});

    return {
        {.name = "local",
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
             [](const StepInput& stepInput) {
                 const double quarter = stepInput.range.highest / 4 - stepInput.range.lowest / 4;
                 return Range{-quarter, quarter};
             },
         .appliesTo = [](const Values& values) { return methodOf(values) <= LocalMethod::Gaussian; },
         .jsonName = "local.offset",
         .spokenName = "the offset"},
        {.name = "k",
         .title = "k",
         .help = "The weight of the local standard deviation. Default: 0.2, but 0.5 for Wolf, -0.1 for NICK and 0.25 "
                 "for Phansalkar.",
         .standardGiven = [](const Values& values, const StepInput&) -> Value { return usualK(methodOf(values)); },
         .slider = {-1, 1},
         .appliesTo = [](const Values& values) { return usesSpread(methodOf(values)); },
         .jsonName = "local.k"},
        {.name = "r",
         .title = "R",
         .help = "Sauvola's R, and half of the data's range for Phansalkar and Bernsen. Default: half of an integer "
                 "depth's range. On floats it is 1 for Sauvola, and else 0.5.",
         .domain = Numbers{.range = {0, Numbers::finite}, .excludesLowest = true},
         .standardGiven = [](const Values& values, const StepInput& stepInput) -> Value {
             return usualR(values, stepInput);
         },
         .sliderFor =
             [](const StepInput& stepInput) {
                 const double top = std::max(stepInput.range.highest, 1.0);
                 return Range{isFloat(stepInput.shape.depth) ? top / 100 : 1, top};
             },
         .appliesTo = [](const Values& values) { return usesR(methodOf(values)); },
         .isImplied = true,
         .jsonName = "local.r",
         .spokenName = "R"},
        {.name = "contrast",
         .title = "Contrast",
         .help =
             "Bernsen treats a window whose values span less than this as flat. Default: 15, and 15/255 of twice R on "
             "floats.",
         .domain = Numbers{.range = {0, Numbers::finite}},
         .standardGiven = [](const Values& values, const StepInput& stepInput) -> Value {
             return isFloat(stepInput.shape.depth) ? values.find<double>("r").value_or(0.5) * 2 * 15 / 255 : 15;
         },
         .sliderFor =
             [](const StepInput& stepInput) {
                 return Range{0, stepInput.range.highest / 2 - stepInput.range.lowest / 2};
             },
         .appliesTo = [](const Values& values) { return methodOf(values) == LocalMethod::Bernsen; },
         .jsonName = "local.contrast",
         .spokenName = "the contrast"},
        maxvalParameter()};
}

Values suggestWindow(const StepInput& input) {
    const double levels = (input.range.highest / 2 - input.range.lowest / 2) / 20;
    Values values{{"window", std::clamp(std::min(input.shape.width, input.shape.height) / 24, 7, 50) * 2 + 1.0},
                  {"offset", isFloat(input.shape.depth) ? levels : std::floor(levels)}};
    if (const std::optional<double> r = betterR(input); r && std::isfinite(*r))
        values.set("r", *r);
    return values;
}

} // namespace

Operation localOperation() {
    return {.name = "local",
            .title = "Local method",
            .help = "Each pixel gets its own threshold, for unevenly lit images.",
            .stage = Stage::Select,
            .parameters = parameters(),
            .trigger = "local",
            .takes = {{.depths = {Depth::U8, Depth::U16, Depth::F32}}},
            .gives = [](const Values& values, Content input) { return selectedContent(values, input); },
            .noData = NoDataRule::NotANumber,
            .needsDoubles = isFloat,
            .advise = adviseOnR,
            .presentation = presented({.synonyms = "adaptive local threshold uneven lighting text document scan",
                                       .summary =
                                           [](const Values& values) {
                                               return fmt::format("{} at the local {} of window {}",
                                                                  values.word("type"), values.word("local"),
                                                                  values.whole("window"));
                                           },
                                       .brief =
                                           [](const Values& values) {
                                               return fmt::format("{}{} {}", inversionMark(values),
                                                                  values.word("local"), values.whole("window"));
                                           },
                                       .code = addLocalCode,
                                       .suggest = suggestWindow}),
            .onHost =
                [](const HostCall& call) {
                    return (isBernsen(call.values) ? hostBernsen : hostLocalThreshold)(
                        call.src, thresholdParamsOf(call.values), localParamsOf(call.values), call.stop);
                },
            .onDevice =
                [](const DeviceCall& call) {
                    if (isBernsen(call.values))
                        deviceBernsen(call, thresholdParamsOf(call.values), localParamsOf(call.values));
                    else
                        call.states.get<DeviceLocal>().threshold(call.cache, call.src(), call.dst(),
                                                                 thresholdParamsOf(call.values),
                                                                 localParamsOf(call.values), call.stop);
                },
            .countWrong =
                [](const Image& src, const Values& values, const Image& result) {
                    if (isBernsen(values))
                        return countDifferences(result,
                                                hostBernsen(src, thresholdParamsOf(values), localParamsOf(values), {}));
                    return countLocalDifferences(src, thresholdParamsOf(values), localParamsOf(values), result);
                }};
}

} // namespace umatscope
