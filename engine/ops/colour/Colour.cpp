#include "engine/ops/colour/Colour.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/PixelWork.h"
#include "kernels/Sources.h"

namespace umatscope {
namespace {

/// Without its planes.
Yuv frameOf(const Values& values) {
    return {{},
            {values.whole("width"), values.whole("height"), 3},
            {values.whole("black"), values.whole("luma"), values.whole("red"), values.whole("green-u"),
             values.whole("green-v"), values.whole("blue")}};
}

Channel channelOf(const Values& values) {
    return static_cast<Channel>(values.whole("channel"));
}

Image onHost(const HostCall& call) {
    Yuv frame = frameOf(call.values);
    frame.planes = call.src;
    return selectChannel(frame.toRgb(), channelOf(call.values));
}

void onDevice(const DeviceCall& call) {
    const auto [planes, shape, matrix] = frameOf(call.values);
    std::array<int, 3> weights = greyWeights;
    if (const Channel channel = channelOf(call.values); channel != Channel::Grey) {
        weights = {};
        weights.at(static_cast<int>(channel) - static_cast<int>(Channel::Red)) = 1 << 15;
    }
    const auto program = call.cache.get(call.device(), {"colour", sourceOf({kernels::colour})}, {});
    Kernel kernel(*program, "colour", "src src_step src_offset dst dst_step dst_offset rows vectors");
    kernel.args(KernelArg::ReadOnlyNoSize(call.src()), KernelArg::WriteOnly(call.dst(), 16),
                call.src().shape().width / 2, matrix.black, matrix.luma, matrix.redFromV, matrix.greenFromU,
                matrix.greenFromV, matrix.blueFromU, weights[0], weights[1], weights[2]);
    runItems(kernel, divideUp(shape.width, 16) * shape.height / 2);
}

} // namespace

Step colourStep(const Yuv& frame, Channel channel) {
    static const Operation operation{.name = "colour",
                                     .gives =
                                         [](const Values& values, Content) {
                                             return Content{{values.whole("width"), values.whole("height")}};
                                         },
                                     .onHost = onHost,
                                     .onDevice = onDevice};
    const Yuv::Matrix& matrix = frame.matrix;
    return {&operation,
            {{"width", 1.0 * frame.shape.width},
             {"height", 1.0 * frame.shape.height},
             {"channel", 1.0 * static_cast<int>(channel)},
             {"black", 1.0 * matrix.black},
             {"luma", 1.0 * matrix.luma},
             {"red", 1.0 * matrix.redFromV},
             {"green-u", 1.0 * matrix.greenFromU},
             {"green-v", 1.0 * matrix.greenFromV},
             {"blue", 1.0 * matrix.blueFromU}}};
}

} // namespace umatscope
