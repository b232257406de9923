#include "engine/ops/colour/Channels.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/PixelWork.h"
#include "kernels/Sources.h"

#include <fmt/ranges.h>

namespace umatscope {

bool takesOnDevice(const Shape& shape, Channel channel) {
    return offers(shape, channel) && (channel != Channel::Grey || colourChannels(shape) == 1 ||
                                      shape.depth == Depth::U8 || shape.depth == Depth::U16);
}

std::shared_ptr<UMat> takeChannel(DeviceResources& resources, const UMat& src, Channel channel, ColourOrder order) {
    const Shape& shape = src.shape();
    std::vector taken = order == ColourOrder::Bgr ? std::vector{2, 1, 0} : std::vector{0, 1, 2};
    if (channel == Channel::Alpha || colourChannels(shape) == 1)
        taken = {channel == Channel::Alpha ? shape.channels - 1 : 0};
    else if (channel != Channel::Grey && channel != Channel::All)
        taken = {taken.at(static_cast<int>(channel) - static_cast<int>(Channel::Red))};
    const bool mixes = channel == Channel::Grey && taken.size() == 3;
    std::shared_ptr<UMat> dst =
        resources.lease({shape.width, shape.height, mixes ? 1 : static_cast<int>(taken.size()), shape.depth});
    if (shape.channels == 1) {
        src.copyTo(*dst);
        return dst;
    }

    const std::size_t pixels = resources.device.info().prefersSerialWork() ? 1024 : 2;
    BuildOptions options = sampleOptions(shape.depth);
    options.insert(options.end(),
                   {fmt::format("-D CHANNELS={}", shape.channels), fmt::format("-D TAKEN={}", fmt::join(taken, ",")),
                    fmt::format("-D PIXELS={}", pixels)});
    if (mixes)
        options.push_back(fmt::format("-D GREY={}", fmt::join(greyWeights, ",")));
    const auto program = resources.cache.get(resources.device, {"channels", sourceOf({kernels::channels})}, options);
    Kernel kernel(*program, "take_channels", "src src_step src_offset dst dst_step dst_offset rows cols");
    kernel.args(KernelArg::ReadOnlyNoSize(src), KernelArg::WriteOnly(*dst, dst->shape().channels));
    runItems(kernel, divideUp(shape.width, pixels) * shape.height, static_cast<std::int64_t>(pixels));
    return dst;
}

} // namespace umatscope
