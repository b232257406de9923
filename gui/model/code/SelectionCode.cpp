#include "engine/base/Text.h"
#include "engine/chain/OperationTable.h"
#include "engine/chain/ShownRange.h"
#include "engine/ops/local/LocalParams.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "gui/model/code/StepCode.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace umatscope {

namespace {

constexpr const char* lacking = ". OpenCV lacks it, so these lines stand in for it.";

std::string chosenBy(const Values& values) {
    const Choices& methods = std::get<Choices>(selectionParameter("method").domain);
    return methods.all.at(methods.indexOf(values.word("method"))).title;
}

void noteChosenNumber(Listing& code, const Values& values) {
    code.add(
        "# $1", "// $1",
        {"OpenCV lacks " + chosenBy(values) + " for this case, so thresh is the number that it chose for one image."});
}

Made addThreshold(Listing& code, const Values& values, const Shape& shape) {
    const std::string method = valueText(values["method"]);
    const bool isNative = shape.channels == 1 && !values.has("region") &&
                          ((method == "otsu" && shape.depth == Depth::U16) ||
                           ((method == "otsu" || method == "triangle") && shape.depth == Depth::U8));
    std::string type = "cv2.THRESH_" + raised(values.word("type"));
    std::ranges::replace(type, '-', '_');
    code.note("Threshold");
    if (!isNative && !method.empty())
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
    return Made::Result;
}

void addRange(Listing& code, const NumberList& bounds, const Shape& shape) {
    const Range held = limits(shape.depth);
    const bool isWhole = !isFloat(shape.depth);
    const double low = isWhole ? std::max(std::ceil(bounds[0]), held.lowest) : bounds[0];
    const double high = isWhole ? std::min(std::floor(bounds[1]), held.highest) : bounds[1];
    code.note("Two bounds");
    code.add("mask = cv2.inRange(image, ($1,) * $3, ($2,) * $3)",
             "cv::inRange(image, cv::Scalar::all($1), cv::Scalar::all($2), mask);",
             {code.number(low), code.number(high), std::to_string(shape.channels)});
}

void addHsv(Listing& code, const NumberList& bounds) {
    const bool wraps = bounds[0] > bounds[1];
    const auto corners = [&](double firstHue, double lastHue) {
        return std::vector{fmt::format("{}, {}, {}", firstHue, bounds[2], bounds[4]),
                           fmt::format("{}, {}, {}", lastHue, bounds[3], bounds[5])};
    };
    code.note(wraps ? "Colour. The hue wraps around, which takes two ranges." : "Colour");
    code.add("hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)\nmask = cv2.inRange(hsv, ($1), ($2))",
             "cv::Mat hsv;\ncv::cvtColor(image, hsv, cv::COLOR_BGR2HSV);\ncv::inRange(hsv, cv::Scalar($1), "
             "cv::Scalar($2), mask);",
             corners(bounds[0], wraps ? 179 : bounds[1]));
    if (wraps)
        code.add("mask |= cv2.inRange(hsv, ($1), ($2))",
                 "cv::Mat fromZero;\ncv::inRange(hsv, cv::Scalar($1), cv::Scalar($2), fromZero);\nmask |= fromZero;",
                 corners(0, bounds[1]));
}

void addHysteresis(Listing& code, const Values& values) {
    const double thresh = values.number("thresh");
    code.note(std::string("Hysteresis") + lacking);
    if (values.has("method"))
        noteChosenNumber(code, values);
    code.add("count, labels = cv2.connectedComponents((image > $1).astype(np.uint8), connectivity=4)\nkeep = "
             "np.zeros(count, bool)\nkeep[labels[image > $2]] = True",
             "{\n    cv::Mat labels;\n    mask = image > $1;\n    std::vector<bool> keep(cv::connectedComponents(mask, "
             "labels, 4));\n"
             "    std::vector<cv::Point> seeds;\n    cv::findNonZero(image > $2, seeds);\n    for (const cv::Point& "
             "seed : seeds)\n        keep[labels.at<int>(seed)] = true;",
             {code.number(std::min(values.number("hysteresis"), thresh)), code.number(thresh)});
    addKeeping(code);
}

Made addClasses(Listing& code, const Values& values, Depth depth) {
    const NumberList& thresholds = values.list("thresholds");
    code.note("Classes. OpenCV lacks multi-Otsu, so these are the thresholds that it chose for one image.");
    code.add("result = np.zeros_like(image)", "result = cv::Mat::zeros(image.size(), image.type());");
    for (std::size_t i = 0; i < thresholds.size(); ++i) {
        const double level =
            writtenMaxval(values, depth) * (static_cast<double>(i + 1) / static_cast<double>(thresholds.size()));
        code.add("result[image > $1] = $2", "result.setTo($2, image > $1);",
                 {code.number(thresholds[i]), code.number(writtenMaxval({{"maxval", level}}, depth))});
    }
    return Made::Result;
}

/// Leaves each pixel's threshold in `level`.
void addLevel(Listing& code, const Values& values, LocalMethod method, Depth depth) {
    const std::vector<std::string> window{valueText(values["window"]),
                                          reflects(method) ? "cv2.BORDER_REFLECT_101" : "cv2.BORDER_REPLICATE"};
    const auto addRounding = [&] {
        if (!isFloat(depth))
            code.add("level = np.maximum(np.rint(level), 0)",
                     "level.convertTo(level, CV_32S);\nlevel.convertTo(level, CV_64F);\nlevel = cv::max(level, 0);");
    };
    if (method == LocalMethod::Gaussian) {
        code.add("mean = cv2.GaussianBlur(data, ($1, $1), 0, borderType=$2)",
                 "cv::Mat mean;\ncv::GaussianBlur(data, mean, {$1, $1}, 0, 0, $2);", window);
    } else {
        code.add("average = lambda values: cv2.boxFilter(values, -1, ($1, $1), normalize=False, borderType=$2) / "
                 "$1**2\nmean = average(data)",
                 "const auto average = [](const cv::Mat& values) {\n    cv::Mat sums;\n    cv::boxFilter(values, sums, "
                 "-1, {$1, $1}, {-1, -1}, false, $2);\n"
                 "    cv::divide(sums, $1.0 * $1, sums);\n    return sums;\n};\nconst cv::Mat mean = average(data);",
                 window);
    }
    if (!usesSpread(method)) {
        const LocalParams local{.offset = values.number("offset")};
        code.add("level = mean", "level = mean;");
        addRounding();
        code.add("level = level - $1", "level -= $1;",
                 {code.number(local.effectiveOffset(depth, thresholdParamsOf(values).type))});
        return;
    }
    code.add("spread = np.sqrt(np.maximum(average(data * data) - mean * mean, 0))",
             "cv::Mat spread;\ncv::sqrt(cv::max(average(data.mul(data)) - mean.mul(mean), 0), spread);");
    const std::vector numbers{code.number(values.number("k")), code.number(values.number("r"))};
    if (method == LocalMethod::Niblack) {
        code.add("level = mean - $1 * spread", "level = mean - $1 * spread;", numbers);
    } else if (method == LocalMethod::Sauvola) {
        code.add("level = mean * (1 + $1 * (spread / $2 - 1))", "level = mean.mul(1 + $1 * (spread / $2 - 1));",
                 numbers);
    } else if (method == LocalMethod::Phansalkar) {
        code.add("level = mean * (1 + 2 * np.exp(-5 * mean / $2) + $1 * (spread / $2 - 1))",
                 "cv::exp(-5 * mean / $2, level);\nlevel = mean.mul(1 + 2 * level + $1 * (spread / $2 - 1));", numbers);
    } else if (method == LocalMethod::Nick) {
        code.add("level = mean + $1 * np.sqrt(2 * spread**2 + mean**2)",
                 "cv::sqrt(2 * spread.mul(spread) + mean.mul(mean), level);\nlevel = mean + $1 * level;", numbers);
        addRounding();
    } else {
        code.add("level = mean + $1 * (mean - data.min()) * (spread / (spread.max() or 1) - 1)",
                 "double lowest = 0, greatest = 0;\ncv::minMaxLoc(data, &lowest);\ncv::minMaxLoc(spread, nullptr, "
                 "&greatest);\nlevel = mean + $1 * (mean - lowest).mul(spread / (greatest > 0 ? greatest : 1) - 1);",
                 numbers);
        addRounding();
    }
}

void addBernsen(Listing& code, const Values& values) {
    code.add("square = np.ones(($1, $1), np.uint8)\nlow, high = cv2.erode(data, square), cv2.dilate(data, "
             "square)\nlevel = (low + high) / 2\n"
             "mask = np.where(high - low < $2, level > $3, data > level).astype(np.uint8) * 255",
             "const cv::Mat square = cv::Mat::ones($1, $1, CV_8U);\ncv::Mat low, high;\ncv::erode(data, low, "
             "square);\ncv::dilate(data, high, square);\nlevel = (low + high) / 2;\n"
             "mask = data > level;\ncv::Mat(level > $3).copyTo(mask, high - low < $2);",
             {valueText(values["window"]), code.number(values.number("contrast")), code.number(values.number("r"))});
}

Made addLocal(Listing& code, const Values& values, const Shape& shape) {
    const LocalMethod method = parseLocalMethod(values.word("local")).value_or(LocalMethod::Mean);
    const std::string title = "The local method " + values.word("local");
    if (shape.channels > 1)
        refuseCode("the local method " + values.word("local") + " on several channels");
    if (method <= LocalMethod::Gaussian && shape.depth == Depth::U8) {
        code.note(title);
        code.call("result", "adaptiveThreshold", "image, @, $1, cv2.ADAPTIVE_THRESH_$2_C, cv2.THRESH_$3, $4, $5",
                  {code.number(writtenMaxval(values, shape.depth)), raised(values.word("local")),
                   values.word("type") == "binary" ? "BINARY" : "BINARY_INV", valueText(values["window"]),
                   code.number(std::clamp(values.number("offset"), -256.0, 256.0))});
        return Made::Result;
    }
    code.note(title + lacking);
    code.add("data = image.astype(np.float64)", "cv::Mat data, level;\nimage.convertTo(data, CV_64F);");
    if (method == LocalMethod::Bernsen) {
        addBernsen(code, values);
        return Made::Mask;
    }
    addLevel(code, values, method, shape.depth);
    if (isFloat(shape.depth))
        code.add("mask = (image > level.astype(np.float32)).astype(np.uint8) * 255",
                 "level.convertTo(level, CV_32F);\nmask = image > level;");
    else
        code.add("mask = (data > level).astype(np.uint8) * 255", "mask = data > level;");
    return Made::Mask;
}

} // namespace

Made addSelection(Listing& code, const Report& report) {
    const std::string& selector = report.selector().step.operation->name;
    const Values values = report.selection();
    const Shape& shape = report.selected.shape;
    if (selector == "threshold")
        return addThreshold(code, values, shape);
    if (selector == "classes")
        return addClasses(code, values, shape.depth);
    if (selector == "range")
        addRange(code, values.list("range"), shape);
    else if (selector == "hsv")
        addHsv(code, values.list("hsv"));
    else if (selector == "hysteresis")
        addHysteresis(code, values);
    else if (selector != "local")
        refuseCode("the selection " + selector);
    else if (addLocal(code, values, shape) == Made::Result)
        return Made::Result;
    if (values.word("type") == "binary-inv")
        code.add("mask = ~mask", "mask = ~mask;");
    return Made::Mask;
}

} // namespace umatscope
