#include "engine/base/Text.h"
#include "engine/ops/local/LocalOperation.h"
#include "engine/ops/local/LocalParams.h"
#include "engine/ops/threshold/ThresholdOperation.h"

namespace umatscope {
namespace {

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

} // namespace

void addLocalCode(Listing& code, const Values& values, const Content& input) {
    const Shape& shape = input.shape;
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
        code.holdsResult = true;
        return;
    }
    code.noteApproximation(title);
    code.add("data = image.astype(np.float64)", "cv::Mat data, level;\nimage.convertTo(data, CV_64F);");
    if (method != LocalMethod::Bernsen)
        addLevel(code, values, method, shape.depth);
    if (method == LocalMethod::Bernsen)
        addBernsen(code, values);
    else if (isFloat(shape.depth))
        code.add("mask = (image > level.astype(np.float32)).astype(np.uint8) * 255",
                 "level.convertTo(level, CV_32F);\nmask = image > level;");
    else
        code.add("mask = (data > level).astype(np.uint8) * 255", "mask = data > level;");
    addInversion(code, values);
}

} // namespace umatscope
