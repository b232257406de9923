#pragma once

#include "engine/chain/Report.h"

namespace umatscope {

/// What changed for a step whose program the cache found to be the same as last time, such as "only thresh changed".
/// `index` is its place in its chain, and `previous` is the run before.
std::string reuseReason(const std::vector<StepReport>& previous, std::size_t index, const StepReport& current,
                        const Lookup& lookup, bool isNewImage);

} // namespace umatscope
