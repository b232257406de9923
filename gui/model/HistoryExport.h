#pragma once

#include "gui/model/History.h"

namespace umatscope {

/// One row a run, in UTF-8. Text that a spreadsheet would take for a formula starts with an apostrophe.
QByteArray historyCsv(const History::Entries& entries);

/// Chrome's trace event format, which Perfetto opens: a slice for each run, with its steps inside.
QByteArray historyTrace(const History::Entries& entries);

} // namespace umatscope
