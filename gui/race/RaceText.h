#pragma once

#include "engine/chain/Race.h"
#include <QString>

namespace umatscope {

/// Who won and why, and whether the results agree, in sentences.
QString raceSummary(const std::vector<Lap>& laps);

} // namespace umatscope
