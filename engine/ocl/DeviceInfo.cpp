#include "engine/ocl/DeviceInfo.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace umatscope {

std::string_view name(DeviceKind kind) {
    constexpr std::array names{"gpu", "cpu", "other", "host"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string DeviceInfo::identity() const {
    return fmt::format("{} | {} | {} | {} | {}", platform, platformVersion, name, version, driver);
}

std::vector<std::string> DeviceInfo::remarks() const {
    std::vector<std::string> all;
    if (flushesDenormals)
        all.push_back(name + " flushes denormals: it takes floats nearer to zero than 1.2e-38 for zero.");
    if (traits.capsLoops)
        all.push_back(name + " ends long loops early, so its launches are kept short.");
    if (traits.hasFalseClock)
        all.push_back(name + " has no working profiling clock, so its kernel times are the host's.");
    return all;
}

std::size_t DeviceList::find(std::string_view selector) const {
    const std::string wanted = selector.empty() ? "gpu" : lowered(selector);
    const bool isKind = wanted == "gpu" || wanted == "cpu" || wanted == "host";
    // "1" is an index and never part of "H100", but "4090" can only be part of a name.
    const bool isIndex = wanted.size() <= 2 && wanted.find_first_not_of("0123456789") == std::string::npos;
    std::vector<std::string> choices;
    for (std::size_t index = 0; index < devices.size(); ++index) {
        const DeviceInfo& device = devices[index];
        if (isIndex  ? wanted == std::to_string(index)
            : isKind ? wanted == name(device.kind)
                     : lowered(device.name).find(wanted) != std::string::npos)
            return index;
        choices.push_back(fmt::format("{} ({}, {})", index, device.name, name(device.kind)));
    }
    if (selector.empty())
        return 0;
    throw Error(fmt::format("no device matches \"{}\". The devices are {}.{}{}", selector, join(choices, ", "),
                            advice.empty() ? "" : " ", advice));
}

} // namespace umatscope
