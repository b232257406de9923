#pragma once

#include "engine/chain/Report.h"
#include "engine/watch/WatchFolder.h"

namespace umatscope {

/// With the defaults that its `umat:` lines declare. Throws Error if one of those is wrong.
Replacement replacementOf(const std::string& kernel, const std::string& source);

/// For the edit that a step has replayed on that capture, with the values that it had there. Nothing if it is no edit.
std::optional<Replacement> replacementOf(const StepReport& done, const Capture& capture);

/// Says of each of the order's replacements that has not run, or not always, why that is. `kernels` were launched.
std::vector<std::string> replacementNotices(const WatchState& state, const std::vector<std::string>& kernels);

} // namespace umatscope
