#include "engine/ops/invert/Invert.h"

#include "engine/base/Parallel.h"
#include "engine/ocl/ScratchBuffer.h"
#include "engine/ops/DeviceCall.h"
#include "engine/ops/mask/DeviceMask.h"

namespace umatscope {
namespace {

Image onHost(const HostCall& call) {
    Image inverted(call.src.shape());
    visitDepth(call.src.depth(), [&]<class T>(T) {
        shareRows(inverted.height(), inverted.shape().rowBytes(), call.stop, [&](int y) {
            std::ranges::transform(
                call.src.row<T>(y), inverted.row<T>(y).begin(),
                [selected = saturate<T>(call.maskValue)](T sample) { return sample == 0 ? selected : T{}; });
        });
    });
    return inverted;
}

struct InvertedBits : ScratchBuffer {};

void onDevice(const DeviceCall& call) {
    const MaskLayout layout = MaskLayout::of(call.src.shape());
    const cl::Buffer bits = call.states.get<InvertedBits>().reserve(call.src.device(), layout.bytes());
    pack(call.cache, call.src, {.inverts = true}, layout, bits);
    unpack(call.cache, bits, layout, call.maskValue, 0, call.dst);
}

} // namespace

Operation invertOperation() {
    return {.name = "invert",
            .title = "Invert",
            .help = "Swaps the selected pixels and the others.",
            .stage = Stage::Clean,
            .takes = {{.kind = DataKind::Mask}},
            .code =
                [](Listing& code, const Values&, const Content&) {
                    code.note("Invert");
                    code.call("mask", "bitwise_not", "mask, @");
                },
            .onHost = onHost,
            .onDevice = onDevice};
}

} // namespace umatscope
