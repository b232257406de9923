#include "engine/ops/mask/DeviceMask.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/ocl/ScratchBuffer.h"
#include "engine/ops/threshold/ThresholdParams.h"
#include "engine/platform/Error.h"
#include "kernels/Sources.h"

#include <climits>
#include <numeric>

namespace umatscope {
namespace {

int halvesOn(const Device& device) {
    return device.info().kind == DeviceKind::Cpu ? 2 : 1;
}

std::shared_ptr<Program> programFor(ProgramCache& cache, const Device& device, Depth depth) {
    BuildOptions options = sampleOptions(depth);
    options.push_back("-D HALVES=" + std::to_string(halvesOn(device)));
    return cache.get(device, {"pack", sourceOf({kernels::mask, kernels::pack})}, options);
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
    const auto program = programFor(cache, src.device(), src.shape().depth);
    Kernel kernel(*program, "pack",
                  rule.above ? "src src_step src_offset rows cols stride margin compares *thresh"
                             : "src src_step src_offset rows cols stride margin compares thresh");
    visitDepth(src.shape().depth, [&]<class T>(T) {
        const SampleParams<T> params({.thresh = rule.above.value_or(0)});
        kernel.args(KernelArg::ReadOnlyNoSize(src), layout.arguments(), rule.above ? 1 : 0, params.thresh,
                    wordOf(params.allAbove), wordOf(rule.inverts), bits);
    });
    runItems(kernel.auxiliary(!rule.above), layout.words());
}

void unpack(ProgramCache& cache, const cl::Buffer& bits, const MaskLayout& layout, double forSet, UMat& dst) {
    const Depth depth = dst.shape().depth;
    const auto program = programFor(cache, dst.device(), depth);
    Kernel kernel(*program, "unpack", "dst dst_step dst_offset rows cols stride margin for_set bits");
    kernel.auxiliary().args(KernelArg::ReadOnlyNoSize(dst), layout.arguments(), sampleArgument(depth, forSet), bits);
    runItems(kernel, layout.words() * 2 / halvesOn(dst.device()));
}

std::size_t countBits(DeviceResources& resources, const PackedMask& mask) {
    struct BitCounts : ScratchBuffer {};
    constexpr std::uint32_t wordsOfAnItem = 32;
    const auto program = programFor(resources.cache, resources.device, Depth::U8);
    Kernel kernel(*program, "count_bits", "bits words share counts");
    const std::size_t group = std::bit_floor(std::min<std::size_t>(128, kernel.groupLimit()));
    std::vector<std::uint32_t> counts(divideUp(mask.layout.words(), wordsOfAnItem * group));
    const cl::Buffer& onDevice =
        resources.states.get<BitCounts>().zeroed(resources.device, std::span(counts).size_bytes());
    kernel.alsoRead(onDevice, std::as_writable_bytes(std::span(counts)));
    kernel.args(mask.bits(), mask.layout.words(), wordsOfAnItem, onDevice)
        .run({counts.size() * group, 1}, WorkSize{group, 1});
    return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

void copyMask(ProgramCache& cache, const Device& device, const cl::Buffer& src, const MaskLayout& srcLayout,
              const MaskChange& change, const MaskLayout& layout, const cl::Buffer& dst) {
    const auto program = programFor(cache, device, Depth::U8);
    Kernel kernel(*program, "copy_mask", "src src_stride src_margin flip without clears rows cols stride margin dst");
    kernel.auxiliary().args(src, srcLayout.stride, srcLayout.margin, wordOf(change.inverts),
                            change.without != nullptr ? change.without->bits() : src, change.without != nullptr ? 1 : 0,
                            layout.arguments(), dst);
    runItems(kernel, layout.words());
}

PackedMask withoutNoData(const DeviceCall& call, const PackedMask& mask) {
    if (call.other == nullptr)
        return mask;
    const PackedMask noData = call.bitsOf(*call.other, {});
    PackedMask valid = call.resources.leaseMask(call.input.shape());
    copyMask(call.cache, mask, {.without = &noData}, valid.layout, valid.bits());
    return valid;
}

} // namespace umatscope
