#include "engine/ops/split/Split.h"

#include "engine/ops/Presentation.h"
#include "engine/ops/mask/DeviceMask.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <cmath>

namespace umatscope {
namespace {

std::uint32_t toleranceOf(const Values& values) {
    return static_cast<std::uint32_t>(std::max(1.0, std::ceil(256 * values.number("tolerance"))));
}

/// A pass's rank has two bits beside its pixel's number.
void requireSplittable(Values& /*values*/, const Shape& input) {
    if ((input.width + std::uint64_t{63}) / 32 * 32 * input.height + 32 >= std::uint64_t{1} << 30)
        throw Error(
            fmt::format("split takes up to 2^30 pixels, counting 64 more for each row, and the image has {} x {}",
                        input.width, input.height));
}

} // namespace

Operation splitOperation() {
    return {.name = "split",
            .title = "Split objects",
            .help = "Parts objects that touch, by a watershed of the distance to the background.",
            .stage = Stage::Clean,
            .parameters =
                {{.name = "tolerance",
                  .title = "Tolerance",
                  .help = "By how many pixels a part's radius must exceed that of the neck which joins it to another.",
                  .domain = Numbers{.range = {0, 65535}},
                  // The stairs of a slanted edge make necks of up to about this depth.
                  .standard = 0.75,
                  .slider = {0, 10},
                  .sliderStep = 0.05}},
            .takes = {{.kind = DataKind::Mask}},
            .settle = requireSplittable,
            .presentation = presented({.synonyms = "watershed separate touching declump clumps overlapping"}),
            .onHost =
                [](const HostCall& call) {
                    return hostSplit(HostMask::ofNonZero(call.src), toleranceOf(call.values), call.stop)
                        .toImage(call.src.depth(), call.maskValue);
                },
            .onDevice = [](const DeviceCall& call) { deviceSplit(call, toleranceOf(call.values)); }};
}

} // namespace umatscope
