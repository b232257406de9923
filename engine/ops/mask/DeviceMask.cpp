#include "engine/ops/mask/DeviceMask.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/threshold/ThresholdParams.h"
#include "engine/platform/Error.h"
#include "kernels/Sources.h"

#include <climits>

namespace umatscope {
namespace {

int halvesOn(const Device& device) {
    return device.info().kind == DeviceKind::Cpu ? 2 : 1;
}

std::shared_ptr<Program> programFor(ProgramCache& cache, const UMat& image) {
    BuildOptions options = sampleOptions(image.shape().depth);
    options.push_back("-D HALVES=" + std::to_string(halvesOn(image.device())));
    return cache.get(image.device(), {"pack", sourceOf({kernels::mask, kernels::pack})}, options);
}

} // namespace

MaskLayout MaskLayout::of(const Shape& shape, std::size_t margin, std::size_t lanes) {
    margin = roundUp(margin, lanes);
    const std::size_t stride = margin + roundUp(divideUp(shape.width, 32), lanes);
    if (stride * shape.height > INT_MAX)
        throw Error("the image has too many rows for a mask on a device", {.needsOtherDevice = true});
    return {shape.height, shape.width, static_cast<std::uint32_t>(stride), static_cast<std::uint32_t>(margin)};
}

void pack(ProgramCache& cache, const UMat& src, const MaskRule& rule, const MaskLayout& layout,
          const cl::Buffer& bits) {
    const auto program = programFor(cache, src);
    Kernel kernel(*program, "pack",
                  rule.above ? "src src_step src_offset rows cols stride margin compares *thresh"
                             : "src src_step src_offset rows cols stride margin compares thresh");
    visitDepth(src.shape().depth, [&]<class T>(T) {
        const SampleParams<T> params({.thresh = rule.above.value_or(0)});
        kernel.args(KernelArg::ReadOnlyNoSize(src), layout.arguments(), rule.above ? 1 : 0, params.thresh,
                    wordOf(params.allAbove), wordOf(rule.inverts), bits);
    });
    runItems(kernel, layout.words());
}

void unpack(ProgramCache& cache, const cl::Buffer& bits, const MaskLayout& layout, double forSet, double forClear,
            UMat& dst) {
    const auto program = programFor(cache, dst);
    const Depth depth = dst.shape().depth;
    Kernel kernel(*program, "unpack", "dst dst_step dst_offset rows cols stride margin for_set for_clear bits");
    runItems(kernel.args(KernelArg::ReadOnlyNoSize(dst), layout.arguments(), sampleArgument(depth, forSet),
                         sampleArgument(depth, forClear), bits),
             layout.words() * 2 / halvesOn(dst.device()));
}

} // namespace umatscope
