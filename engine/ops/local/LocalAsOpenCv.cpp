#include "engine/ops/local/LocalAsOpenCv.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/ocl/ScratchBuffer.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/local/LocalParams.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

struct RowSums {
    ScratchBuffer weights;
    ScratchBuffer sums;
};

void weighAsOpenCv(const DeviceCall& call) {
    const Device& device = call.device();
    const Shape& shape = call.src().shape();
    const LocalParams local{LocalMethod::Gaussian, call.values.whole("window"), call.values.number("offset")};
    const std::vector<double> exact = local.weights(local.window);
    const std::vector<float> taps(exact.begin(), exact.end());
    const int lanes = device.info().kind == DeviceKind::Cpu ? 16 : 4;
    const std::size_t items = divideUp(shape.width, lanes) * shape.height;
    auto& buffers = call.states.get<RowSums>();
    const cl::Buffer weights = buffers.weights.filled(device, std::as_bytes(std::span(taps)));
    const cl::Buffer sums = buffers.sums.reserve(device, items * lanes * sizeof(float));
    const auto program = call.cache.get(device, {"local_threshold", sourceOf({kernels::local_as_opencv})},
                                        {fmt::format("-D LANES={}", lanes)});

    Kernel along(*program, "weigh_along", "src src_step src_offset rows cols *radius weights sums");
    runItems(along.args(KernelArg::ReadOnly(call.src()), local.window / 2, weights, sums), items, local.window,
             call.stop);
    Kernel down(*program, "weigh_down",
                "src src_step src_offset dst dst_step dst_offset rows vectors *radius weights sums *offset for_above "
                "elsewhere");
    const std::array outcomes = outcomesOf(call.values);
    down.args(KernelArg::ReadOnlyNoSize(call.src()), KernelArg::WriteOnly(call.dst(), lanes), local.window / 2, weights,
              sums, static_cast<float>(local.effectiveOffset(Depth::U8, thresholdParamsOf(call.values).type)),
              sampleArgument(Depth::U8, outcomes[0]), sampleArgument(Depth::U8, outcomes[1]));
    runItems(down, items, local.window, call.stop);
}

} // namespace

Step roundingAsOpenCv(Step gaussian) {
    static const Operation operation{.name = "local", .onDevice = weighAsOpenCv};
    gaussian.operation = &operation;
    return gaussian;
}

} // namespace umatscope
