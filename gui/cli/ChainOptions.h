#pragma once

#include "engine/chain/Report.h"
#include "gui/cli/OptionTable.h"

namespace umatscope {

/// The options that come from the table of operations.
QList<OptionSpec> chainOptionTable();

/// Throws Error for a file that cannot be read.
void readKernels(Recipe& recipe);

/// Settles which operation runs a user's kernel. Throws UsageError for an option that contradicts the others.
void completeChain(Recipe& recipe, bool hasCapture);

/// Only a run tells which values a user's kernel has. Throws UsageError if it was given another, or a wrong one.
void requireKnownValues(const Report& report);

/// A sentence for each option that is allowed but has no effect.
std::vector<std::string> idleNotices(const Recipe& recipe);

} // namespace umatscope
