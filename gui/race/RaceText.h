#pragma once

#include "engine/chain/Race.h"
#include <QString>

namespace umatscope {

/// Such as "NVIDIA H100 80GB HBM3" or "Intel Xeon (PoCL)": without trademark signs, clock rates and a driver's
/// prefixes.
QString shortName(const DeviceInfo& device);

/// Who won and why, and whether the results agree, in sentences.
QString raceSummary(const std::vector<Lap>& laps);

} // namespace umatscope
