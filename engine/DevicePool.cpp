#include "engine/DevicePool.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <fmt/core.h>

namespace umatscope {

const DeviceList& DevicePool::list() {
    if (!m_discovery)
        m_discovery = discoverDevices();
    return m_discovery->list;
}

Workspace* DevicePool::open(const std::string& selector, std::vector<std::string>& notices) {
    // The host version must not depend on the drivers, which may be why it was chosen.
    if (lowered(selector) == "host")
        return nullptr;
    const DeviceList& found = list();
    const std::size_t index = found.find(selector);
    const bool isHost = found.devices[index].kind == DeviceKind::Host;
    if (selector.empty() && !found.advice.empty())
        notices.push_back((isHost ? "The host version runs, without OpenCL. " : "") + found.advice);
    if (isHost)
        return nullptr;
    try {
        return &m_open.try_emplace(index, m_discovery->handles[index]).first->second;
    } catch (const Error& error) {
        if (!selector.empty())
            throw;
        notices.push_back(fmt::format("The host version runs, without OpenCL: {}.", error.what()));
        return nullptr;
    }
}

Workspace* DevicePool::select(const std::string& selector, Depth depth, std::vector<std::string>& notices) {
    Workspace* chosen = open(selector, notices);
    if (chosen != nullptr && depth == Depth::F64 && !chosen->device().info().hasFp64) {
        notices.push_back(
            fmt::format("{} has no fp64, which this needs, so it runs on the host.", chosen->device().info().name));
        chosen = nullptr;
    }
    for (auto& [index, workspace] : m_open) {
        if (&workspace != chosen)
            workspace.release();
    }
    return chosen;
}

Workspace& DevicePool::require(const std::string& selector, Depth depth) {
    std::vector<std::string> notices{"this needs an OpenCL device, and the host version has no kernel."};
    Workspace* workspace = select(selector, depth, notices);
    if (workspace == nullptr)
        throw Error(join(notices, " "));
    return *workspace;
}

} // namespace umatscope
