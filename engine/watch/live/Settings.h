#pragma once

#include "engine/platform/Files.h"
#include "engine/watch/live/Orders.h"

namespace umatscope {

/// Reads FILE:LINE:ARGUMENT=VALUE or KERNEL:ARGUMENT=VALUE.
std::optional<Setting> parseSetting(const std::string& text);
std::string settingText(const Setting& setting);

/// Says of each setting that no call has matched, or whose value a call did not get, why that is. `matches` is the
/// layer's folder for them.
std::vector<std::string> settingNotices(const std::vector<Setting>& settings, const Path& matches);

} // namespace umatscope
