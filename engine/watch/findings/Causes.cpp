#include "engine/watch/findings/Causes.h"

#include "engine/base/Files.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace umatscope {
namespace {

// The conditions are those of the CV_OCL_RUN lines and the ocl_ functions of OpenCV 4.6. Each is asked only of a call
// that was seen to run on the CPU.

bool isAmong(std::string_view name, std::string_view names) {
    return (' ' + std::string(names) + ' ').find(' ' + std::string(name) + ' ') != std::string::npos;
}

constexpr std::string_view withoutKernel =
    "adaptiveThreshold findContours drawContours connectedComponents connectedComponentsWithStats distanceTransform "
    "floodFill watershed grabCut HoughCircles line rectangle circle ellipse putText polylines fillPoly fillConvexPoly "
    "contourArea arcLength boundingRect convexHull approxPolyDP cornerSubPix getRectSubPix compareHist "
    "pyrMeanShiftFiltering demosaicing spatialGradient convertMaps cornerEigenValsAndVecs mean hconcat vconcat";

/// These take their kernel only if their result is a UMat. The kernels of the first list give the CPU's pixels.
constexpr std::string_view exactOnUMat = "threshold medianBlur erode dilate morphologyEx flip transpose rotate LUT";
constexpr std::string_view inexactOnUMat =
    "GaussianBlur blur boxFilter bilateralFilter filter2D sepFilter2D Sobel Scharr Laplacian Canny resize warpAffine "
    "warpPerspective cvtColor inRange equalizeHist pyrDown pyrUp convertScaleAbs integral dft";
constexpr std::string_view ofTwoImages = "add subtract absdiff addWeighted multiply divide compare matchTemplate";

/// What a script has passed to a call that fell back.
class Passed {
public:
    explicit Passed(const ScriptArguments& arguments)
        : m_values(Json::parse(arguments.values, nullptr, false)), m_shapes(arguments.shapes) {}

    /// Of a tuple, the number at `index`.
    int number(const char* name, int otherwise, std::size_t index = 0) const {
        const Json& value = memberOf(m_values, name);
        const Json& one = value.is_array() && index < value.size() ? value[index] : value;
        return one.is_number() ? static_cast<int>(std::clamp(one.get<double>(), -1e9, 1e9)) : otherwise;
    }
    /// Such as "u8x3". It is empty for compiled code.
    std::string type() const { return m_shapes.empty() ? "" : m_shapes[0].substr(m_shapes[0].rfind(' ') + 1); }
    /// The width and the height of the second array.
    std::array<int, 2> secondSize(int otherwise) const {
        const std::vector<std::string> words = split(m_shapes.size() > 1 ? replaced(m_shapes[1], "x", " ") : "", ' ');
        const auto side = [&](std::size_t word) {
            return word < words.size() ? static_cast<int>(std::clamp(numberIn(words[word]).value_or(0), 0.0, 1e4))
                                       : otherwise;
        };
        return {side(1), side(2)};
    }

private:
    Json m_values;
    std::vector<std::string> m_shapes;
};

std::string causeOfMorphology(const Passed& passed) {
    const auto isTooLarge = [](double width, double height) { return (15 + width) * (15 + height) > 512; };
    const auto [width, height] = passed.secondSize(3);
    const double iterations = passed.number("iterations", 1);
    const char* const limit = "OpenCV's kernel takes an element of up to about 7 x 7";
    if (passed.number("op", 0) == 7)
        return "MORPH_HITMISS has no kernel.";
    if (passed.number("borderType", 0) != 0)
        return "OpenCV's kernel takes only the default border.";
    if (isTooLarge(width, height))
        return fmt::format("{}, and this one is {} x {}.", limit, width, height);
    if (isTooLarge(iterations * (width - 1) + 1, iterations * (height - 1) + 1))
        return fmt::format("{}, and it joins the {} iterations into a larger one.", limit, iterations);
    return {};
}

std::string causeOfGaussian(const Passed& passed) {
    if (std::min(passed.number("ksize", 3, 0), passed.number("ksize", 3, 1)) <= 1)
        return "OpenCV takes its kernel only where ksize is given, with both sides over 1.";
    return passed.type().starts_with("u16") ? "It has no kernel for 16 bits." : "";
}

/// Compiled code shows its constants only in the text of its line.
bool isNamedInCode(const Line& line, std::string_view constant) {
    return line.fallbackArguments.values.empty() && line.code.find(constant) != std::string::npos;
}

std::string causeOfGeometry(const Line& line, const Passed& passed) {
    const bool isWarp = line.shortName().starts_with("warp");
    if (isWarp && passed.number("borderMode", 0) != 0)
        return "Its kernel takes only BORDER_CONSTANT.";
    for (const auto& [number, name] :
         {std::pair{2, "INTER_CUBIC"}, {4, "INTER_LANCZOS4"}, {5, "INTER_LINEAR_EXACT"}, {6, "INTER_NEAREST_EXACT"}}) {
        const bool isChosen =
            isNamedInCode(line, name) || (passed.number(isWarp ? "flags" : "interpolation", 1) & 7) == number;
        if (isChosen && (!isWarp || number != 2))
            return fmt::format("It has no kernel for {}.", name);
    }
    return {};
}

std::string causeOfThreshold(const Line& line, const Passed& passed) {
    for (const auto& [flag, name] : {std::pair{8, "THRESH_OTSU"}, {16, "THRESH_TRIANGLE"}}) {
        if (isNamedInCode(line, name) || (passed.number("type", 0) & flag) != 0)
            return fmt::format("{} has no kernel.", name);
    }
    return {};
}

std::string causeInArguments(const Line& line) {
    const std::string_view function = line.shortName();
    const Passed passed(line.fallbackArguments);
    const std::string type = passed.type();
    if (function == "threshold")
        return causeOfThreshold(line, passed);
    if (isAmong(function, "resize remap warpAffine warpPerspective"))
        return causeOfGeometry(line, passed);
    if (type.empty())
        return {};
    if (const int size = passed.number("ksize", 3); function == "medianBlur" && size > 5)
        return fmt::format("It has kernels for the sizes 3 and 5, and none for {}.", size);
    if (function == "GaussianBlur")
        return causeOfGaussian(passed);
    if (isAmong(function, "erode dilate morphologyEx"))
        return causeOfMorphology(passed);

    if ((function == "bilateralFilter" && !type.starts_with("u8")) ||
        (isAmong(function, "moments integral") && type != "u8"))
        return fmt::format("It has no kernel for {}.", type);
    if (function == "calcHist" && (type != "u8" || passed.number("histSize", 256) != 256))
        return "Its kernel takes only one u8 channel with 256 bins.";
    return {};
}

/// A result that is a UMat would have come to the CPU too, and gone back changed.
bool hasMatAsResult(const Line& line) {
    const std::uint32_t sources = isAmong(line.shortName(), ofTwoImages) ? 2
                                  : isAmong(line.shortName(), exactOnUMat) || isAmong(line.shortName(), inexactOnUMat)
                                      ? 1
                                      : 0;
    return !line.takesUMat && line.launches == 0 && line.fallbackChange == HostChange::Unchanged &&
           line.fallbackBuffers <= sources;
}

const Line* firstLine(const Profile& profile, const std::function<bool(const Line&)>& isWanted) {
    const auto found = std::ranges::find_if(profile.lines(), isWanted);
    return found != profile.lines().end() ? &*found : nullptr;
}

} // namespace

std::string placeSeenFrom(const Line& from, const Line& line) {
    return line.number == 0         ? line.function
           : line.file == from.file ? fmt::format("line {}", line.number)
                                    : fmt::format("{}:{}", Path(line.file).filename().string(), line.number);
}

Explanation explainFallback(const Line& line, const Profile& profile) {
    const bool isFunction = std::ranges::count(line.function, '.') == 1 || std::ranges::count(line.function, ':') == 2;
    const Line* warmUp = firstLine(profile, [&](const Line& other) {
        return other.function == line.function && other.takesMat && other.firstCall < line.fallbacks.call;
    });
    if (warmUp != nullptr && line.function.starts_with("cv2.BackgroundSubtractor") && line.shortName() == "apply")
        return {fmt::format(
            "It was given an array on {}. After one call on a Mat, a background subtractor stays on the CPU for good.",
            placeSeenFrom(line, *warmUp))};
    if (isFunction && isAmong(line.shortName(), withoutKernel))
        return {"OpenCV has no kernel for it."};
    if (std::string cause = isFunction ? causeInArguments(line) : ""; !cause.empty())
        return {std::move(cause)};
    if (isFunction && hasMatAsResult(line))
        return {"Its result is a Mat, and OpenCV takes a kernel only where the result is a UMat.",
                isAmong(line.shortName(), exactOnUMat) ? "Declare the result as a cv::UMat." : ""};
    return {"The cause is unknown."};
}

Explanation explainUnusedOpenCl(const Line& line, const Profile& profile) {
    if (line.whyOpenClIsUnused == "dnn-needs-gpu" && line.launches == 0)
        return {"OpenCV's dnn takes an OpenCL target only on a GPU, and switches to the CPU on any other device. "
                "OPENCV_DNN_OPENCL_ALLOW_ALL_DEVICES=1 lifts that rule."};
    const Line* setting = firstLine(profile, [](const Line& other) { return other.shortName() == "setUseOpenCL"; });
    if (line.whyOpenClIsUnused == "turned-off" && setting != nullptr)
        return {fmt::format("OpenCL is off in its thread. setUseOpenCL on {} holds only for the thread that calls it.",
                            placeSeenFrom(line, *setting))};
    return {};
}

Explanation explainMapping(const Line& line) {
    if (line.shortName() != "GaussianBlur")
        return {};
    return {"It does so to find out whether the image is a region.",
            "If the image is no region of a larger one, pass BORDER_DEFAULT | BORDER_ISOLATED as the border."};
}

} // namespace umatscope
