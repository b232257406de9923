#pragma once

#include "engine/watch/findings/Findings.h"

namespace umatscope {

/// The findings `first-call` and `recompile`.
void addCompileFindings(std::vector<Finding>& findings, const Summary& summary);

} // namespace umatscope
