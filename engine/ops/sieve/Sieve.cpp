#include "engine/ops/sieve/Sieve.h"

#include "engine/ops/Presentation.h"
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
        return hostSieve(call.src, call.other, ruleOf(call.values, call.maskValue));
    };
    operation.onDevice = [](const DeviceCall& call) { deviceSieve(call, ruleOf(call.values, call.maskValue)); };
    // Hysteresis takes its thresh as a plain argument.
    operation.takesQueuedInput = operation.stage == Stage::Clean;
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
            .counted = Counted::AtBorderOrNoData,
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

/// A frame of that value joins all that touches the border, and one flood from its corner reaches it.
void addFlood(Listing& code, const std::string& frame, const std::string& connectivity, const std::string& kept) {
    code.add("framed = cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=$1)\n"
             "cv2.floodFill(framed, None, (0, 0), 1, flags=$2)\n"
             "mask = (framed[1:-1, 1:-1] $3).astype(np.uint8) * 255",
             "{\n    cv::Mat framed;\n    cv::copyMakeBorder(mask, framed, 1, 1, 1, 1, cv::BORDER_CONSTANT, $1);\n"
             "    cv::floodFill(framed, {0, 0}, 1, nullptr, {}, {}, $2);\n"
             "    mask = framed(cv::Rect(1, 1, mask.cols, mask.rows)) $3;\n}",
             {frame, connectivity, kept});
}

void addMinArea(Listing& code, const Values& values, const Content& /*input*/) {
    code.noteApproximation("Minimum area");
    code.add("_, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=$1)\nkeep = stats[:, "
             "cv2.CC_STAT_AREA] >= $2",
             "{\n    cv::Mat labels, stats, centroids;\n    std::vector<bool> "
             "keep(cv::connectedComponentsWithStats(mask, labels, stats, centroids, $1));\n"
             "    for (int label = 0; label < stats.rows; ++label)\n        keep[label] = stats.at<int>(label, "
             "cv::CC_STAT_AREA) >= $2;",
             {valueText(values["connectivity"]), valueText(values["area"])});
    code.addKeeping();
}

void addHysteresis(Listing& code, const Values& values, const Content& /*input*/) {
    const double thresh = values.number("thresh");
    code.noteApproximation("Hysteresis");
    noteChosenNumber(code, values);
    code.add("count, labels = cv2.connectedComponents((image > $1).astype(np.uint8), connectivity=4)\nkeep = "
             "np.zeros(count, bool)\nkeep[labels[image > $2]] = True",
             "{\n    cv::Mat labels;\n    mask = image > $1;\n    std::vector<bool> keep(cv::connectedComponents(mask, "
             "labels, 4));\n"
             "    std::vector<cv::Point> seeds;\n    cv::findNonZero(image > $2, seeds);\n    for (const cv::Point& "
             "seed : seeds)\n        keep[labels.at<int>(seed)] = true;",
             {code.number(std::min(values.number("hysteresis"), thresh)), code.number(thresh)});
    code.addKeeping();
    addInversion(code, values);
}

} // namespace

Operation fillHolesOperation() {
    return withVersions<fillHoles>(
        {.name = "fill-holes",
         .title = "Fill holes",
         .help = "Fills the background that objects enclose.",
         .stage = Stage::Clean,
         .takes = {{.kind = DataKind::Mask}},
         .presentation = presented(
             {.synonyms = "holes solid flood floodfill", .code = [](Listing& code, const Values&, const Content&) {
                  code.noteApproximation("Fill holes");
                  addFlood(code, "0", "4", "!= 1");
              }})});
}

Operation minAreaOperation() {
    return withVersions<minArea>(
        {.name = "min-area",
         .title = "Minimum area",
         .help = "Drops the objects that have fewer pixels than the given area.",
         .stage = Stage::Clean,
         .parameters = {{.name = "area",
                         .title = "Area",
                         .help = "The fewest pixels that an object must have.",
                         .domain = Numbers{.range = {0, INT_MAX}, .step = 1},
                         .standard = 20.0,
                         .slider = {0, 1000},
                         .sliderStep = 1},
                        connectivityParameter()},
         .takes = {{.kind = DataKind::Mask}},
         .presentation =
             presented({.synonyms = "remove small size specks dust debris noise filter", .code = addMinArea})});
}

Operation clearBorderOperation() {
    return withVersions<clearBorder>(
        {.name = "clear-border",
         .title = "Clear border",
         .help = "Drops objects that touch the image's edge, or pixels without data.",
         .stage = Stage::Clean,
         .parameters = {connectivityParameter()},
         .takes = maskAndNoData(),
         .presentation = presented({.synonyms = "edge edges exclude remove border touching",
                                    .code = [](Listing& code, const Values& values, const Content&) {
                                        code.noteApproximation("Clear border");
                                        addFlood(code, "255", valueText(values["connectivity"]), "== 255");
                                    }})});
}

Operation hysteresisOperation() {
    const Parameter low{
        .name = "hysteresis",
        .title = "Low",
        .help = "Also selects what lies above this value and is joined by edges to a pixel above thresh.",
        .domain = threshParameter().domain,
        .standardGiven = [](const Values& values, const StepInput& stepInput) -> Value {
            const Depth depth = stepInput.shape.depth;
            const double thresh = values.find<double>("thresh").value_or(defaultThresh(depth, stepInput.range));
            return effectiveThresh(depth, std::lerp(stepInput.range.lowest, thresh, 0.75));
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
         .takes = {{.channels = 1}},
         .gives = mergedMask,
         .noData = NoDataRule::Lowest,
         .settle = thresholdOperation().settle,
         .presentation = presented({.synonyms = "double threshold weak strong",
                                    .summary =
                                        [](const Values& values) {
                                            return threshSummary(values) + " down to " +
                                                   valueText(values["hysteresis"]);
                                        },
                                    .brief =
                                        [](const Values& values) {
                                            return inversionMark(values) + valueText(values["thresh"]) + " down to " +
                                                   valueText(values["hysteresis"]);
                                        },
                                    .code = addHysteresis,
                                    .plots = 1})});
}

} // namespace umatscope
