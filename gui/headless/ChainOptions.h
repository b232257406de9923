#pragma once

#include "gui/headless/OptionTable.h"

namespace umatscope {

/// The options that come from the table of operations.
QList<OptionSpec> chainOptionTable();

/// Throws UsageError for a value that would be ignored, since the result would not be what the user believes.
/// Launch settings and a region pass: `idleNotices` speaks of them.
void requireConsistent(const Chain& chain);

std::vector<std::string> idleNotices(const Chain& chain);

/// Fills in the text of every file that a value names. Throws Error.
void readSourceFiles(Chain& chain);

} // namespace umatscope
