#pragma once

#include "engine/base/Files.h"
#include "engine/ocl/DeviceInfo.h"

#include <optional>

namespace umatscope {

/// Remembers which devices and drivers have passed their self-test, in a file each. tests/data/stored/README.md
/// describes it. Whatever goes wrong with one only means that the test runs again.
class CheckedDevices {
public:
    explicit CheckedDevices(Path folder) : m_folder(std::move(folder)) {}

    std::optional<DeviceTraits> find(const DeviceInfo& device) const;
    void remember(const DeviceInfo& device) const;

private:
    Path pathOf(const DeviceInfo& device) const;

    Path m_folder;
};

} // namespace umatscope
