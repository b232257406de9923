#include "engine/ops/range/RangeOperation.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/Presentation.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "kernels/Sources.h"

#include <algorithm>
#include <fmt/format.h>

namespace umatscope {
namespace {

/// As the samples hold them. If no integer lies between them, the lower one is the higher.
template <class T>
std::pair<T, T> boundsOf(const Values& values) {
    const NumberList& bounds = values.list("range");
    if constexpr (std::is_floating_point_v<T>)
        return {saturate<T>(bounds[0]), saturate<T>(bounds[1])};
    const double low = std::ceil(bounds[0]);
    const double high = std::floor(bounds[1]);
    if (low > std::numeric_limits<T>::max() || high < std::numeric_limits<T>::lowest())
        return {1, 0};
    return {saturate<T>(low), saturate<T>(high)};
}

Image onHost(const HostCall& call) {
    const Image& src = call.src;
    const Values& values = call.values;
    Image dst({src.width(), src.height(), 1, src.depth()});
    const std::size_t channels = src.channels();
    visitDepth(src.depth(), [&]<class T>(T) {
        const auto isWithin = [bounds = boundsOf<T>(values)](T sample) {
            return sample >= bounds.first && sample <= bounds.second;
        };
        const T within = saturate<T>(outcomesOf(values)[0]);
        const T elsewhere = saturate<T>(outcomesOf(values)[1]);
        shareRows(src.height(), src.shape().rowBytes(), call.stop, [&](int y) {
            for (int x = 0; x < src.width(); ++x)
                dst.row<T>(y)[x] =
                    std::ranges::all_of(src.row<T>(y).subspan(x * channels, channels), isWithin) ? within : elsewhere;
        });
    });
    return dst;
}

void onDevice(const DeviceCall& call) {
    const Shape& shape = call.src().shape();
    BuildOptions options = sampleOptions(shape.depth);
    options.push_back(fmt::format("-D CHANNELS={}", shape.channels));
    const auto program = call.cache.get(call.device(), {"range", sourceOf({kernels::range})}, options);

    Kernel kernel(*program, "in_range",
                  "src src_step src_offset dst dst_step dst_offset rows cols *low *high within elsewhere");
    visitDepth(shape.depth, [&]<class T>(T) {
        const auto [low, high] = boundsOf<T>(call.values);
        const auto [within, elsewhere] = outcomesOf(call.values);
        kernel.args(KernelArg::ReadOnlyNoSize(call.src()), KernelArg::WriteOnly(call.dst()), low, high,
                    saturate<T>(within), saturate<T>(elsewhere));
    });

    runItems(kernel, divideUp(shape.width, 16) * shape.height);
}

void addCode(Listing& code, const Values& values, const Content& input) {
    const NumberList& bounds = values.list("range");
    const Shape& shape = input.shape;
    const Range held = limits(shape.depth);
    const bool isWhole = !isFloat(shape.depth);
    const double low = isWhole ? std::max(std::ceil(bounds[0]), held.lowest) : bounds[0];
    const double high = isWhole ? std::min(std::floor(bounds[1]), held.highest) : bounds[1];
    code.note("Two bounds");
    code.add("mask = cv2.inRange(image, ($1,) * $3, ($2,) * $3)",
             "cv::inRange(image, cv::Scalar::all($1), cv::Scalar::all($2), mask);",
             {code.number(low), code.number(high), std::to_string(shape.channels)});
    addInversion(code, values);
}

} // namespace

Operation rangeOperation() {
    const Parameter bounds{
        .name = "range",
        .title = "Range",
        .help = "Selects what lies between two bounds, both included.",
        .domain = Intervals{{{"Range", std::get<Numbers>(threshParameter().domain)}}, "LOW,HIGH", "LOW not above HIGH"},
        .standardFor = [](const StepInput& stepInput) -> Value {
            const auto at = [&](double share) {
                return effectiveThresh(stepInput.shape.depth,
                                       std::lerp(stepInput.range.lowest, stepInput.range.highest, share));
            };
            return NumberList{at(0.25), at(0.75)};
        },
        .sliderFor = threshParameter().sliderFor,
        .spokenName = "the range"};
    return {
        .name = "range",
        .title = "Two bounds",
        .help = "What lies between two values, as cv::inRange selects it.",
        .stage = Stage::Select,
        .parameters = {maskTypeParameter(), bounds, maxvalParameter()},
        .trigger = "range",
        .gives = mergedMask,
        .presentation = presented(
            {.synonyms = "inrange band between window bounds",
             .summary =
                 [](const Values& values) { return values.word("type") + " within " + valueText(values["range"]); },
             .brief =
                 [](const Values& values) { return inversionMark(values) + "within " + valueText(values["range"]); },
             .code = addCode,
             .plots = 1}),
        .onHost = onHost,
        .onDevice = onDevice};
}

} // namespace umatscope
