#pragma once

#include <string>

namespace umatscope {

/// Everything that decides what a build yields.
struct ProgramKey {
    std::string source;
    std::string options;
    /// DeviceInfo::identity(): platform, device and driver.
    std::string device;

    /// 32 hex digits: a hash of the source, then a hash of the device and the options.
    /// It names an entry, and only the whole key proves a match.
    std::string hex() const;

    bool operator==(const ProgramKey&) const = default;
};

} // namespace umatscope
