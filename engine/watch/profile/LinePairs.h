#pragma once

#include "engine/watch/profile/Line.h"
#include <vector>

namespace umatscope {

/// One line in two runs. It is null in the run that lacks it.
struct LinePair {
    const Line* before = nullptr;
    const Line* now = nullptr;

    const Line& either() const { return now != nullptr ? *now : *before; }
};

/// Finds each line of a run in the one before, although an edit may have moved, changed, added or removed lines.
/// The pairs follow the later run's lines, and those that are gone come last.
std::vector<LinePair> pairLines(const std::vector<const Line*>& before, const std::vector<const Line*>& now);

} // namespace umatscope
