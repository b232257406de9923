#include "engine/ops/motion/Motion.h"

#include "engine/base/Parallel.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/Presentation.h"
#include "kernels/Sources.h"

#include <cmath>

namespace umatscope {

namespace {

Image onHost(const HostCall& call) {
    Image dst(call.src.shape());
    visitDepth(dst.depth(), [&]<class T>(T) {
        shareRows(dst.height(), dst.shape().rowBytes(), call.stop, [&](int y) {
            std::ranges::transform(call.src.row<T>(y), call.other.row<T>(y), dst.row<T>(y).begin(),
                                   [](T now, T before) -> T {
                                       if constexpr (std::is_integral_v<T>)
                                           return saturate<T>(std::abs(1.0 * now - before));
                                       else
                                           return std::abs(now - before) > 0 ? std::abs(now - before) : 0;
                                   });
        });
    });
    return dst;
}

void onDevice(const DeviceCall& call) {
    const UMat& src = call.src();
    const auto program =
        call.cache.get(call.device(), {"motion", sourceOf({kernels::motion})}, sampleOptions(src.shape().depth));
    Kernel kernel(*program, "motion", "src previous dst vectors");
    runItems(kernel.args(src.buffer(), call.otherMat().buffer(), call.dst().buffer(), vectorsIn(src)), vectorsIn(src));
}

Content differencesOfBoth(const Values& values, Content input) {
    const Range earlier = input.earlierRange.value_or(input.range);
    input.range = {std::min(input.range.lowest, earlier.lowest), std::max(input.range.highest, earlier.highest)};
    return differencesOf(values, input);
}

} // namespace

Operation motionOperation() {
    return {.name = "motion",
            .title = "Motion",
            .help = "Gives the absolute difference from the frame or page before. The first one gives zeros.",
            .takes = {{}, {Port::From::FrameBefore}},
            .gives = differencesOfBoth,
            .presentation =
                presented({.synonyms = "moving movement change difference absdiff subtract previous frame"}),
            .onHost = onHost,
            .onDevice = onDevice};
}

} // namespace umatscope
