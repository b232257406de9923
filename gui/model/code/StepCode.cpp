#include "gui/model/code/StepCode.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <fmt/format.h>

namespace umatscope {

void refuseCode(const std::string& what) {
    throw Error("there is no OpenCV code for " + what);
}

std::vector<std::string> typeNames(Depth depth) {
    constexpr std::array numpy{"uint8", "int8", "uint16", "int16", "int32", "float32", "float64"};
    constexpr std::array openCv{"8U", "8S", "16U", "16S", "32S", "32F", "64F"};
    const auto index = static_cast<std::size_t>(depth);
    return {fmt::format("np.{}", numpy.at(index)), fmt::format("CV_{}", openCv.at(index))};
}

void addPreparation(Listing& code, const StepReport& done) {
    const std::string& step = done.step.operation->name;
    const Values& values = done.step.values;
    const Depth depth = done.shape.depth;
    if (depth == Depth::S8 || depth == Depth::S32 || (step == "median" && depth == Depth::F64))
        refuseCode(fmt::format("{} on {}", step, name(depth)));
    code.note(done.step.operation->title);
    if (step == "blur") {
        code.call("image", "GaussianBlur", "image, @, (0, 0), $1", {code.number(values.number("sigma"))});
    } else if (step == "median") {
        code.call("image", "medianBlur", "image, @, $1", {valueText(values["size"])});
    } else if (step == "tophat" || step == "blackhat") {
        code.call("image", "morphologyEx",
                  "image, @, cv2.MORPH_$1, cv2.getStructuringElement(cv2.MORPH_RECT, ($2, $2))",
                  {raised(step), valueText(values["size"])});
    } else {
        refuseCode("the step " + step);
    }
}

void addKeeping(Listing& code) {
    code.add("keep[0] = False\nmask = keep[labels].astype(np.uint8) * 255",
             "    keep[0] = false;\n    mask.forEach<uchar>([&](uchar& pixel, const int* at) { pixel = "
             "keep[labels.at<int>(at)] ? 255 : 0; });\n}");
}

void addCleaning(Listing& code, const Step& step) {
    const std::string& kind = step.operation->name;
    const std::string connectivity = valueText(step.values["connectivity"]);
    const bool isMorphology = kind == "erode" || kind == "dilate" || kind == "open" || kind == "close";
    code.note(step.operation->title +
              (isMorphology ? "" : ". OpenCV lacks this step, so these lines stand in for it."));
    if (isMorphology) {
        code.call("mask", "morphologyEx",
                  "mask, @, cv2.MORPH_$1, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, ($2, $2))",
                  {raised(kind), valueText(step.values["size"])});
    } else if (kind == "fill-holes" || kind == "clear-border") {
        // A frame joins all that touches the border, and one flood from its corner reaches it.
        const bool fills = kind == "fill-holes";
        code.add("framed = cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=$1)\n"
                 "cv2.floodFill(framed, None, (0, 0), 1, flags=$2)\n"
                 "mask = (framed[1:-1, 1:-1] $3).astype(np.uint8) * 255",
                 "{\n    cv::Mat framed;\n    cv::copyMakeBorder(mask, framed, 1, 1, 1, 1, cv::BORDER_CONSTANT, $1);\n"
                 "    cv::floodFill(framed, {0, 0}, 1, nullptr, {}, {}, $2);\n"
                 "    mask = framed(cv::Rect(1, 1, mask.cols, mask.rows)) $3;\n}",
                 {fills ? "0" : "255", fills ? "4" : connectivity, fills ? "!= 1" : "== 255"});
    } else if (kind == "min-area") {
        code.add("_, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=$1)\nkeep = stats[:, "
                 "cv2.CC_STAT_AREA] >= $2",
                 "{\n    cv::Mat labels, stats, centroids;\n    std::vector<bool> "
                 "keep(cv::connectedComponentsWithStats(mask, labels, stats, centroids, $1));\n"
                 "    for (int label = 0; label < stats.rows; ++label)\n        keep[label] = stats.at<int>(label, "
                 "cv::CC_STAT_AREA) >= $2;",
                 {connectivity, valueText(step.values["area"])});
        addKeeping(code);
    } else {
        refuseCode("the step " + kind);
    }
}

void addCounting(Listing& code, const Step& step) {
    code.note("Objects. Row 0 of stats and centroids is the background's.");
    code.add("count, labels, stats, centroids = cv2.connectedComponentsWithStats(mask, connectivity=$1)\nprint(count - "
             "1, \"objects\")",
             "cv::Mat labels, stats, centroids;\nstd::cout << cv::connectedComponentsWithStats(mask, labels, stats, "
             "centroids, $1) - 1 << \" objects\\n\";",
             {valueText(step.values["connectivity"])});
}

} // namespace umatscope
