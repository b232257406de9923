#pragma once

#include "gui/window/Desk.h"

namespace umatscope {

/// Lets the picture show what the debugger finds, and pick its pixel, while the Kernel workspace is open.
void connectDebugger(Desk& desk, Models& models, KernelPanel& editor);

/// Lets a run of a captured kernel go on into the watched program.
void connectSwapping(Desk& desk, Models& models, KernelPanel& editor);

} // namespace umatscope
