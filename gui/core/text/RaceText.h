#pragma once

#include "engine/chain/Race.h"
#include <QString>

namespace umatscope {

/// Who won and why, and whether the results agree, in sentences.
/// The host is named as what it is, since its versions are written to be right and not to be fast.
QString racerName(const DeviceInfo& device);
QString raceSummary(const std::vector<Lap>& laps);

} // namespace umatscope
