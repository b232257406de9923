#include "engine/ops/threshold/LaunchConfig.h"

namespace umatscope {

std::string_view name(LaunchSource source) {
    constexpr std::array names{"default", "tuned", "user", "opencv"};
    return names.at(static_cast<std::size_t>(source));
}

std::vector<WorkSize> usualLocalSizes(const DeviceInfo& device) {
    std::vector<WorkSize> sizes{{32, 8}, {64, 1}, {128, 1}, {256, 1}, {512, 1}, {1024, 1}};
    std::erase_if(sizes, [&](const WorkSize& size) { return size.x * size.y > device.maxWorkGroupSize; });
    if (sizes.empty())
        sizes.push_back({device.maxWorkGroupSize, 1});
    return sizes;
}

LaunchConfig defaultLaunch(const DeviceInfo& device, Depth depth) {
    // A GPU is fastest with 16 bytes a load, whatever width it claims to prefer. A CPU wants all it can get.
    const bool isCpu = device.kind == DeviceKind::Cpu;
    return {.stride = 1,
            .vectorWidth = isCpu ? 16 : static_cast<int>(16 / sampleBytes(depth)),
            .local = {std::min<std::size_t>(isCpu ? 256 : 128, device.maxWorkGroupSize), 1}};
}

} // namespace umatscope
