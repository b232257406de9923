#include "engine/ops/classes/Classes.h"

#include "engine/base/Parallel.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/Presentation.h"
#include "engine/ops/histogram/Samples.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "kernels/Sources.h"

#include <algorithm>

namespace umatscope {
namespace {

constexpr int mostClasses = 5;

Parameter classesParameter() {
    return {.name = "classes",
            .title = "Classes",
            .help = "Divides the values into so many classes by multi-Otsu, written as even steps from 0 to maxval.",
            .domain = Numbers{.range = {2, mostClasses}, .step = 1},
            .standard = 3.0,
            .slider = {2, mostClasses},
            .sliderStep = 1};
}

/// Each threshold with the level above it. The last pair repeats until there are as many as the kernel takes.
template <class T>
std::vector<std::pair<T, T>> stairsOf(const Values& values) {
    const NumberList& thresholds = values.list("thresholds");
    const double maxval = saturate<T>(values.number("maxval"));
    std::vector<std::pair<T, T>> stairs;
    for (const double thresh : thresholds)
        stairs.emplace_back(saturate<T>(thresh), saturate<T>(maxval * (static_cast<double>(stairs.size() + 1) /
                                                                       static_cast<double>(thresholds.size()))));
    stairs.resize(mostClasses - 1, stairs.back());
    return stairs;
}

Image onHost(const HostCall& call) {
    const Image& src = call.src;
    const Values& values = call.values;
    Image dst(src.shape());
    visitDepth(src.depth(), [&]<class T>(T) {
        const std::vector stairs = stairsOf<T>(values);
        shareRows(src.height(), src.shape().rowBytes(), call.stop, [&](int y) {
            std::ranges::transform(src.row<T>(y), dst.row<T>(y).begin(), [&](T sample) {
                T reached = 0;
                for (const auto& [thresh, level] : stairs)
                    reached = sample > thresh ? level : reached;
                return reached;
            });
        });
    });
    return dst;
}

void onDevice(const DeviceCall& call) {
    const Depth depth = call.src().shape().depth;
    const auto program = call.cache.get(call.device(), {"classes", sourceOf({kernels::classes})}, sampleOptions(depth));

    std::vector<KernelArg::Value> arguments{call.src().buffer(), call.dst().buffer(), vectorsIn(call.src())};
    visitDepth(depth, [&]<class T>(T) {
        for (const auto& [thresh, level] : stairsOf<T>(call.values))
            arguments.insert(arguments.end(), {thresh, level});
    });
    Kernel kernel(*program, "classes", "src dst vectors *thresh1 level1 *thresh2 level2 thresh3 level3 thresh4 level4");

    runItems(kernel.args(arguments), vectorsIn(call.src()));
}

void addCode(Listing& code, const Values& values, const Content& input) {
    const Depth depth = input.shape.depth;
    const NumberList& thresholds = values.list("thresholds");
    code.note("Classes. OpenCV lacks multi-Otsu, so these are the thresholds that it chose for one image.");
    code.add("result = np.zeros_like(image)", "result = cv::Mat::zeros(image.size(), image.type());");
    for (std::size_t i = 0; i < thresholds.size(); ++i) {
        const double level =
            writtenMaxval(values, depth) * (static_cast<double>(i + 1) / static_cast<double>(thresholds.size()));
        code.add("result[image > $1] = $2", "result.setTo($2, image > $1);",
                 {code.number(thresholds[i]), code.number(writtenMaxval({{"maxval", level}}, depth))});
    }
    code.holdsResult = true;
}

} // namespace

Operation multiOtsuOperation() {
    return {.name = "multi-otsu",
            .title = "Multi-Otsu",
            .stage = Stage::Choose,
            .parameters = {classesParameter(), regionParameter()},
            .trigger = "classes",
            .chooses = "thresholds",
            .presentation = presented({.synonyms = "multi multiotsu levels classes posterize"}),
            .choose = [](Samples& samples, const Values& values) {
                return multiOtsu(samples.histogram(), values.whole("classes"));
            }};
}

Operation classesOperation() {
    return {.name = "classes",
            .title = "Classes (multi-Otsu)",
            .help = "Two to five classes, as different from each other as possible.",
            .stage = Stage::Select,
            .parameters = {classesParameter(),
                           {.name = "thresholds",
                            .title = "Thresholds",
                            .help = "The last value of each class.",
                            .domain = ChosenNumbers{},
                            .placement = Placement::None,
                            .spokenName = "the thresholds"},
                           regionParameter(),
                           maxvalParameter()},
            .trigger = "classes",
            .gives =
                [](const Values& values, Content input) {
                    input = selectedContent(values, input,
                                            values.whole("classes") == 2 ? DataKind::Mask : DataKind::Labels);
                    input.whyNoMask = "there are more than 2 classes";
                    return input;
                },
            .presentation = presented({.synonyms = "multi multiotsu levels classes posterize",
                                       .summary =
                                           [](const Values& values) {
                                               return valueText(values["classes"]) + " classes at " +
                                                      valueText(values["thresholds"]);
                                           },
                                       .code = addCode}),
            .onHost = onHost,
            .onDevice = onDevice};
}

} // namespace umatscope
