#pragma once

#include "engine/Workspace.h"

#include <map>
#include <optional>

namespace umatscope {

/// Finds devices when they are first needed, and keeps open each one that has been used.
class DevicePool {
public:
    const DeviceList& list();

    /// The workspace for a selector of DeviceList::find, or null where the host version has to run: by choice,
    /// for want of a device, or for f64 without fp64. The last two add a notice. Other devices give up their pixels.
    Workspace* select(const std::string& selector, Depth depth, std::vector<std::string>& notices);

    /// Like `select`, for work that has no host version. Throws where that gives null.
    Workspace& require(const std::string& selector, Depth depth);

private:
    Workspace* open(const std::string& selector, std::vector<std::string>& notices);

    std::optional<Discovery> m_discovery;
    std::map<std::size_t, Workspace> m_open;
};

} // namespace umatscope
