#pragma once

#include "engine/Report.h"

namespace umatscope {

/// What changed between two kernel runs where the cache saw the same program, such as "only thresh changed".
std::string reuseReason(const Report& previous, const Report& current);

} // namespace umatscope
