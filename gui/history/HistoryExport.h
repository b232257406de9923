#pragma once

#include "gui/core/history/History.h"

namespace umatscope {

/// One row a run, in UTF-8. Text that a spreadsheet would take for a formula starts with an apostrophe.
QByteArray historyCsv(const History& history);

/// Chrome's trace event format, which Perfetto opens: a slice for each run, with its events inside, at their
/// real times. What happened beside the runs has a track of its own.
QByteArray historyTrace(const History& history);

} // namespace umatscope
