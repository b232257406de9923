#pragma once

#include "engine/image/Depth.h"
#include "engine/ocl/DeviceInfo.h"
#include "engine/trace/Launch.h"

namespace umatscope {

inline constexpr int maxStride = 64;
/// Where the slider stops. The strides in between can be typed.
inline constexpr std::array strideStops{1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 20, 24, 32, 48, maxStride};
inline constexpr std::array vectorWidths{1, 2, 4, 8, 16};

/// How the threshold kernel divides its work. It changes the speed and never the result.
struct LaunchConfig {
    /// Rows for each work-item.
    int stride = 1;
    /// Samples in each vector.
    int vectorWidth = 16;
    /// Always fixed: left to the driver, PoCL compiles again for most new image sizes.
    WorkSize local{256, 1};

    auto operator<=>(const LaunchConfig&) const = default;
};

/// The parts of a LaunchConfig that the user has set.
struct LaunchChoice {
    std::optional<int> stride;
    std::optional<int> vectorWidth;
    std::optional<WorkSize> local;

    LaunchConfig over(const LaunchConfig& base) const {
        return {stride.value_or(base.stride), vectorWidth.value_or(base.vectorWidth), local.value_or(base.local)};
    }

    bool operator==(const LaunchChoice&) const = default;
};

/// Who chose a run's LaunchConfig. It is the user if they set any part of it.
enum class LaunchSource : std::uint8_t { Default, Tuned, User, OpenCv };

std::string_view name(LaunchSource source);

LaunchConfig defaultLaunch(const DeviceInfo& device, Depth depth);

/// The local sizes that are worth trying, as far as the device allows them.
std::vector<WorkSize> usualLocalSizes(const DeviceInfo& device);

} // namespace umatscope
