#pragma once

#include "gui/core/Workbench.h"

class QMenu;

namespace umatscope {

/// Fills the Edit menu: copy the result, copy the settings as a command, paste an image.
void addClipboardActions(QMenu* menu, Workbench& workbench);

} // namespace umatscope
