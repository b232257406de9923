#pragma once

#include "engine/ops/call/DeviceCall.h"
#include "engine/ops/mask/HostMask.h"

namespace umatscope {

/// Parts touching objects by a watershed of the distance to the background. kernels/masks/split.cl describes the rule.
Operation splitOperation();

// In both versions the tolerance counts 256ths of a pixel, and is at least 1.
HostMask hostSplit(const HostMask& mask, std::uint32_t tolerance, const std::stop_token& stop);
void deviceSplit(const DeviceCall& call, std::uint32_t tolerance);

/// Takes an image of one channel, and gives each pixel's distance to the nearest zero, as f32. It has no host version.
Step distanceStep();

/// For each pixel in reading order, the square of its distance to the nearest one that is not selected, up to 65535².
std::vector<std::uint32_t> squaredDistances(const HostMask& mask);

} // namespace umatscope
