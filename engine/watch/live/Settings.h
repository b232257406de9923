#pragma once

#include "engine/platform/Files.h"
#include "engine/watch/live/Orders.h"

namespace umatscope {

/// Reads FILE:LINE:ARGUMENT=VALUE or KERNEL:ARGUMENT=VALUE.
std::optional<Setting> parseSetting(const std::string& text);
std::string settingText(const Setting& setting);

/// The number of a line, from 1, once its file has been edited. Nothing if the line has been changed, removed or
/// copied.
std::optional<std::uint32_t> lineAfterEdit(std::uint32_t line, const std::string& before, const std::string& after);

/// Says of each setting that no call has matched, or whose value a call did not get, why that is. `matches` is the
/// layer's folder for them.
std::vector<std::string> settingNotices(const std::vector<Setting>& settings, const Path& matches);

} // namespace umatscope
