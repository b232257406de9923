#include "engine/devices/CheckedDevices.h"

#include "engine/platform/Error.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace umatscope {
namespace {

std::string textOf(const DeviceInfo& device, const DeviceTraits& traits) {
    return fmt::format("umatscope-device\t1\n{}\ncaps_loops\t{:d}\nfalse_clock\t{:d}\n", device.identity(),
                       traits.capsLoops, traits.hasFalseClock);
}

} // namespace

Path CheckedDevices::pathOf(const DeviceInfo& device) const {
    const std::string identity = device.identity();
    return m_folder / fmt::format("{:016x}.txt", XXH3_64bits(identity.data(), identity.size()));
}

std::optional<DeviceTraits> CheckedDevices::find(const DeviceInfo& device) const {
    const std::optional<std::string> text = readFile(pathOf(device));
    for (const DeviceTraits traits : {DeviceTraits{false, false}, {false, true}, {true, false}, {true, true}}) {
        if (text == textOf(device, traits))
            return traits;
    }
    return std::nullopt;
}

void CheckedDevices::remember(const DeviceInfo& device) const {
    try {
        writeAtomically(pathOf(device), textOf(device, device.traits));
    } catch (const Error&) {
        // The program cache beside it has the same trouble, and says so.
        return;
    }
}

} // namespace umatscope
