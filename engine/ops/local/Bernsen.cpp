#include "engine/ops/local/Bernsen.h"

#include "engine/base/Parallel.h"
#include "engine/ocl/Kernel.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/extremes/Extremes.h"

namespace umatscope {

namespace {

struct BernsenBuffers {
    ScratchBuffer highs;
};

/// For a pixel above its threshold, and for any other.
std::array<double, 2> outcomesFor(const ThresholdParams& output) {
    return output.type == ThresholdType::Binary ? std::array{output.maxval, 0.0} : std::array{0.0, output.maxval};
}

} // namespace

Image hostBernsen(const Image& src, const ThresholdParams& output, const LocalParams& local,
                  const std::stop_token& stop) {
    const Image highs = hostExtremes(src, local.window, Extreme::Highest, stop);
    Image dst = hostExtremes(src, local.window, Extreme::Lowest, stop);
    const auto contrast = saturate<float>(local.contrast);
    const auto halfRange = saturate<float>(local.spreadScale(src.depth()));
    visitDepth(src.depth(), [&]<class T>(T) {
        shareRows(src.height(), src.shape().rowBytes(), stop, [&](int y) {
            for (std::size_t x = 0; x < src.shape().rowSamples(); ++x) {
                const auto low = static_cast<float>(dst.row<T>(y)[x]);
                const auto high = static_cast<float>(highs.row<T>(y)[x]);
                const float middle = low / 2 + high / 2;
                const bool isAbove =
                    high - low < contrast ? middle > halfRange : static_cast<float>(src.row<T>(y)[x]) > middle;
                dst.row<T>(y)[x] = saturate<T>(outcomesFor(output).at(isAbove ? 0 : 1));
            }
        });
    });
    return dst;
}

void deviceBernsen(const DeviceCall& call, const ThresholdParams& output, const LocalParams& local) {
    const UMat& src = call.src();
    const Depth depth = src.shape().depth;
    const auto program = DeviceExtremes::programFor(call.cache, src);
    const cl::Buffer highs =
        call.states.get<BernsenBuffers>().highs.reserve(src.device(), src.step() * src.shape().height);
    auto& extremes = call.states.get<DeviceExtremes>();
    extremes.filter(*program, src, squareOf(local.window), Extreme::Highest, {}, highs, call.stop);
    extremes.filter(*program, src, squareOf(local.window), Extreme::Lowest, {}, call.dst().buffer(), call.stop);

    Kernel kernel(*program, "bernsen", "src highs dst vectors *contrast *half_range for_above elsewhere");
    kernel.args(src.buffer(), highs, call.dst().buffer(), vectorsIn(src), saturate<float>(local.contrast),
                saturate<float>(local.spreadScale(depth)), sampleArgument(depth, outcomesFor(output)[0]),
                sampleArgument(depth, outcomesFor(output)[1]));
    runItems(kernel, vectorsIn(src));
}

} // namespace umatscope
