#pragma once

#include "engine/base/Files.h"

namespace umatscope {

/// Writes a record in Chrome's trace event format, which Perfetto opens. Each thread has a track for its calls and
/// one for what they did on the device. Throws Error, and leaves an old file whole, on a failure.
void exportTrace(const Path& record, const Path& trace);

} // namespace umatscope
