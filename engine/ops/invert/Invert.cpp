#include "engine/ops/invert/Invert.h"

#include "engine/base/Parallel.h"
#include "engine/ocl/ScratchBuffer.h"
#include "engine/ops/Presentation.h"
#include "engine/ops/call/DeviceCall.h"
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

void onDevice(const DeviceCall& call) {
    call.giveMask(call.bitsOf(call.input, {.inverts = true}), call.maskValue);
}

} // namespace

Operation invertOperation() {
    return {.name = "invert",
            .title = "Invert",
            .help = "Swaps the selected pixels and the others.",
            .stage = Stage::Clean,
            .takes = {{.kind = DataKind::Mask}},
            .presentation = presented({.synonyms = "negative not negate reverse",
                                       .code =
                                           [](Listing& code, const Values&, const Content&) {
                                               code.note("Invert");
                                               code.call("mask", "bitwise_not", "mask, @");
                                           }}),
            .takesQueuedInput = true,
            .onHost = onHost,
            .onDevice = onDevice};
}

} // namespace umatscope
