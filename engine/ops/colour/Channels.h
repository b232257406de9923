#pragma once

#include "engine/image/Channel.h"
#include "engine/ops/call/DeviceResources.h"

namespace umatscope {

/// Whether `takeChannel` can make that channel of such an image exactly as selectChannel does.
bool takesOnDevice(const Shape& shape, Channel channel);

/// selectChannel on a device, into a new lease. `src` can have any step and offset. With Channel::All, an order of
/// BGR swaps red and blue, so the same call also leads back.
std::shared_ptr<UMat> takeChannel(DeviceResources& resources, const UMat& src, Channel channel, ColourOrder order);

} // namespace umatscope
