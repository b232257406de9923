#include "engine/ops/threshold/OpenCvChoice.h"

#include <numeric>

namespace umatscope {

LaunchChoice openCvChoice(const DeviceInfo& device, const Shape& shape) {
    // It follows the driver's preference, or takes four bytes where that is scalar, and needs whole vectors a row.
    const bool prefersScalars = device.preferredVectorWidths.front() <= 1;
    const std::size_t wanted = std::max<std::size_t>(
        1, prefersScalars ? 4 / sampleBytes(shape.depth)
                          : device.preferredVectorWidths.at(static_cast<std::size_t>(shape.depth)));
    const bool isIntelGpu = device.kind == DeviceKind::Gpu && device.vendor.find("Intel") != std::string::npos;
    return {.stride = isIntelGpu ? 4 : 1,
            .vectorWidth = static_cast<int>(shape.rowSamples() < wanted ? 1 : std::gcd(wanted, shape.rowSamples()))};
}

std::string openCvVendorOption(const DeviceInfo& device) {
    if (device.vendor == "Advanced Micro Devices, Inc." || device.vendor == "AMD")
        return "-D AMD_DEVICE";
    const bool isIntel = device.vendor == "Intel(R) Corporation" || device.vendor == "Intel" ||
                         device.name.find("Iris") != std::string::npos;
    return isIntel ? "-D INTEL_DEVICE" : "";
}

void launchAsOpenCv(Values& values, const DeviceInfo& device, const Shape& shape) {
    const LaunchConfig launch = openCvChoice(device, shape).over({});
    values.take({{"stride", 1.0 * launch.stride}, {"vector-width", 1.0 * launch.vectorWidth}, {"as-opencv", 1.0}});
    values.unset("local-size");
}

} // namespace umatscope
