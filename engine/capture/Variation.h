#pragma once

#include "engine/trace/BuildOptions.h"
#include "engine/trace/Launch.h"

namespace umatscope {

// How an edit changes a launch of someone's program, alike in a replay and inside that program.

/// A define among `added` takes the place of the original one.
BuildOptions overriding(BuildOptions original, const BuildOptions& added);

/// The local size that follows from `added`, if it sets a define that held a side of the original one, as OpenCV's
/// LSIZE0 and LSIZE1 do. It has two numbers or names of defines, and is empty otherwise.
std::vector<std::string> tiedLocalSize(const BuildOptions& added, const BuildOptions& original, const NdRange& range);

/// With each work-item doing the work of `item` original ones, in whole groups. Nothing if a launch of one dimension
/// would need two.
std::optional<NdRange> variedRange(NdRange range, WorkSize item, std::optional<WorkSize> local);

} // namespace umatscope
