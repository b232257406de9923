#include "engine/ops/threshold/ThresholdOperation.h"

#include "engine/base/Text.h"
#include "engine/ops/Presentation.h"
#include "engine/ops/automatic/AutoThresh.h"
#include "engine/ops/call/DeviceCall.h"
#include "engine/ops/threshold/DeviceThreshold.h"
#include "engine/ops/threshold/HostThreshold.h"
#include <fmt/format.h>

namespace umatscope {
namespace {

const Numbers anyNumber{.range = {-Numbers::infinite, Numbers::infinite}};

LaunchConfig defaultLaunch(const StepInput& stepInput) {
    return umatscope::defaultLaunch(stepInput.device, stepInput.shape.depth);
}

std::vector<Parameter> launchParameters() {
    return {
        {.name = "stride",
         .title = "Stride",
         .help = "The number of rows that each work-item handles.",
         .role = Role::BuildOption,
         .domain = Numbers{.range = {1, maxStride}, .step = 1},
         .standard = 1.0,
         .sliderStops = strideStops,
         .isTunable = true,
         .jsonName = "launch.stride"},
        {.name = "vector-width",
         .title = "Width",
         .help = "The samples that a work-item loads at once.",
         .role = Role::BuildOption,
         .domain = Numbers{.among = {vectorWidths.begin(), vectorWidths.end()}},
         .standardFor = [](const StepInput& stepInput) -> Value { return 1.0 * defaultLaunch(stepInput).vectorWidth; },
         .isTunable = true,
         .placement = Placement::More,
         .jsonName = "launch.vector_width"},
        {.name = "local-size",
         .title = "Local",
         .help = "The work-items in a group.",
         .role = Role::LaunchSetting,
         .domain = Sizes{},
         .standardFor = [](const StepInput& stepInput) -> Value { return defaultLaunch(stepInput).local; },
         .isTunable = true,
         .placement = Placement::More,
         .jsonName = "launch.local",
         .spokenName = "the local size"}};
}

void settle(Values& values, const Shape& input) {
    values.set("thresh", effectiveThresh(input.depth, values.number("thresh")));
    if (const auto region = values.find<Rect>("region"))
        input.cropped(*region);
}

/// The types other than the two binary ones keep values of their input.
Content gives(const Values& values, Content input) {
    static const std::map<std::string, std::string_view> keepingSamples{
        {"trunc", "the type is trunc"}, {"tozero", "the type is tozero"}, {"tozero-inv", "the type is tozero-inv"}};
    const auto kept = keepingSamples.find(values.word("type"));
    if (kept == keepingSamples.end())
        return selectedContent(values, input);
    input.whyNoMask = kept->second;
    input.isTruncated = thresholdParamsOf(values).type == ThresholdType::Trunc;
    return input;
}

void addCode(Listing& code, const Values& values, const Content& input) {
    const Shape& shape = input.shape;
    const std::string method = valueText(values["method"]);
    const bool isNative = shape.channels == 1 && !values.has("region") &&
                          ((method == "otsu" && shape.depth == Depth::U16) ||
                           ((method == "otsu" || method == "triangle") && shape.depth == Depth::U8));
    std::string type = "cv2.THRESH_" + raised(values.word("type"));
    std::ranges::replace(type, '-', '_');
    code.note("Threshold");
    if (!isNative)
        noteChosenNumber(code, values);

    // cv::threshold takes thresh as an int on integers, and lacks two depths, which f64 holds exactly.
    const Range held = limits(shape.depth);
    const double thresh = isFloat(shape.depth) ? values.number("thresh")
                                               : std::clamp(values.number("thresh"), held.lowest - 1, held.highest);
    const bool widens = shape.depth == Depth::S8 || shape.depth == Depth::S32;
    if (widens)
        code.add("image = image.astype(np.float64)", "image.convertTo(image, CV_64F);");
    code.add("_, result = cv2.threshold(image, $1, $2, $3)", "cv::threshold(image, result, $1, $2, $3);",
             {code.number(isNative ? 0 : thresh), code.number(writtenMaxval(values, shape.depth)),
              isNative ? type + " | cv2.THRESH_" + raised(method) : type});
    if (widens)
        code.add("result = np.clip(result, $3, None).astype($1)", "result.convertTo(result, $2);",
                 {typeNames(shape.depth)[0], typeNames(shape.depth)[1], code.number(held.lowest)});
    code.holdsResult = true;
}

Operation describe() {
    std::vector parameters{typeParameter(allThresholdTypes), threshParameter(), regionParameter(), maxvalParameter()};
    std::ranges::move(launchParameters(), std::back_inserter(parameters));
    return {.name = "threshold",
            .title = "Manual thresh",
            .help = "The slider sets thresh.",
            .stage = Stage::Select,
            .parameters = parameters,
            .gives = gives,
            .settle = settle,
            .presentation = presented(
                {.synonyms = "binarize binarise global fixed",
                 .summary = threshSummary,
                 .brief =
                     [](const Values& values) {
                         // A method's answer on floats can have 17 digits.
                         Values shown = values;
                         if (const double thresh = values.number("thresh"); thresh != std::floor(thresh))
                             shown.set("thresh", numberIn(fmt::format("{:.5g}", thresh)).value_or(thresh));
                         const std::string summary = threshSummary(shown);
                         const bool omitsType =
                             invertsSelection(values) || (values.has("method") && values.word("type") == "binary");
                         return omitsType ? inversionMark(values) + summary.substr(summary.find(' ') + 1) : summary;
                     },
                 .code = addCode,
                 .selectsByThresh = true,
                 .plots = 1}),
            .takesWinner = true,
            .takesQueuedInput = true,
            .onHost = [](const HostCall& call) { return hostThreshold(call.src, thresholdParamsOf(call.values)); },
            .onDevice =
                [](const DeviceCall& call) {
                    const LaunchConfig launch = launchChoiceOf(call.values).over({});
                    if (call.values.has("as-opencv"))
                        thresholdAsOpenCv(call, thresholdParamsOf(call.values), launch);
                    else if (call.chosenOnDevice() != nullptr)
                        thresholdAtChosen(call, thresholdParamsOf(call.values), launch);
                    else
                        threshold(call.cache, call.src(), call.dst(), thresholdParamsOf(call.values), launch);
                },
            .countWrong =
                [](const Image& src, const Values& values, const Image& result) {
                    return countThresholdDifferences(src, thresholdParamsOf(values), result);
                }};
}

} // namespace

const Operation& thresholdOperation() {
    static const Operation operation = describe();
    return operation;
}

double writtenMaxval(const Values& values, Depth depth) {
    const Range held = limits(depth);
    return visitDepth(depth, [&]<class T>(T) -> double {
        return saturate<T>(std::clamp(values.number("maxval"), held.lowest, held.highest));
    });
}

Content selectedContent(const Values& values, Content input, DataKind kind) {
    const double maxval = writtenMaxval(values, input.shape.depth);
    return {input.shape, maxval == 0 ? Range{0, 1} : Range{std::min(0.0, maxval), std::max(0.0, maxval)}, kind, maxval};
}

Content mergedMask(const Values& values, Content input) {
    input.shape.channels = 1;
    return selectedContent(values, input);
}

bool invertsSelection(const Values& values) {
    return values["type"] == Value("binary-inv");
}

bool selectsUpToThresh(const Values& values) {
    return invertsSelection(values) || values["type"] == Value("tozero-inv");
}

std::string inversionMark(const Values& values) {
    return invertsSelection(values) ? "inv " : "";
}

std::string threshSummary(const Values& values) {
    return fmt::format("{} at {}{}", values.word("type"), values.number("thresh"),
                       values.has("method") ? " (" + values.word("method") + ')' : "");
}

void addInversion(Listing& code, const Values& values) {
    if (invertsSelection(values))
        code.add("mask = ~mask", "mask = ~mask;");
}

void noteChosenNumber(Listing& code, const Values& values) {
    if (const AutoMethod* method = findAutoMethod(valueText(values["method"])))
        code.add("# $1", "// $1",
                 {fmt::format("OpenCV lacks {} for this case, so thresh is the number that it chose for one image.",
                              method->title)});
}

Parameter typeParameter(std::span<const ThresholdType> offered) {
    Choices types;
    for (const ThresholdType type : offered) {
        const std::string word(name(type));
        types.all.push_back({.name = word,
                             .title = std::string(defineName(type).substr(std::size("THRESH"))),
                             .aliases = {"thresh-" + word, std::to_string(static_cast<int>(type))}});
    }
    return {.name = "type",
            .title = "Type",
            .help = "What is written above thresh, and what elsewhere. OpenCV's names and codes work too.",
            .role = Role::BuildOption,
            .domain = types,
            .standard = "binary"};
}

Parameter maskTypeParameter() {
    return typeParameter(std::array{ThresholdType::Binary, ThresholdType::BinaryInv});
}

Parameter threshParameter() {
    return {.name = "thresh",
            .title = "Thresh",
            .help =
                "Pixels are compared with this value. It starts at 100 on u8, else in the middle of the data's range.",
            .domain = anyNumber,
            .standardFor = [](const StepInput& stepInput) -> Value {
                return defaultThresh(stepInput.shape.depth, stepInput.range);
            },
            .sliderFor = [](const StepInput& stepInput) { return stepInput.range; }};
}

Parameter maxvalParameter() {
    return {.name = "maxval",
            .title = "Maxval",
            .help = "What the two binary types write. It starts at the depth's highest value, or at 1 on floats.",
            .domain = anyNumber,
            .standardFor = [](const StepInput& stepInput) -> Value { return defaultMaxval(stepInput.shape.depth); },
            .sliderFor =
                [](const StepInput& stepInput) {
                    return Range{std::min(0.0, stepInput.range.lowest),
                                 std::max(defaultMaxval(stepInput.shape.depth), stepInput.range.highest)};
                }};
}

Parameter regionParameter() {
    return {.name = "region",
            .title = "Region",
            .help = "Only these pixels make the histogram, and so choose thresh. The threshold still applies to the "
                    "whole image.",
            .role = Role::Host,
            .domain = Regions{},
            .placement = Placement::None};
}

ThresholdParams thresholdParamsOf(const Values& values) {
    const auto type =
        std::ranges::find(allThresholdTypes, values.word("type"), [](ThresholdType each) { return name(each); });
    return {*type, values.find<double>("thresh").value_or(0), values.number("maxval")};
}

std::array<double, 2> outcomesOf(const Values& values) {
    const ThresholdParams params = thresholdParamsOf(values);
    return params.type == ThresholdType::Binary ? std::array{params.maxval, 0.0} : std::array{0.0, params.maxval};
}

LaunchChoice launchChoiceOf(const Values& values) {
    const auto whole = [&](std::string_view name) {
        return values.has(name) ? std::optional(values.whole(name)) : std::nullopt;
    };
    return {whole("stride"), whole("vector-width"), values.find<WorkSize>("local-size")};
}

Values valuesOf(const LaunchConfig& launch) {
    return {{"stride", 1.0 * launch.stride}, {"vector-width", 1.0 * launch.vectorWidth}, {"local-size", launch.local}};
}

bool isValid(const LaunchConfig& launch) {
    return std::ranges::all_of(launchParameters(), [values = valuesOf(launch)](const Parameter& parameter) {
        return accepts(parameter.domain, values[parameter.name]);
    });
}

} // namespace umatscope
