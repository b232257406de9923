#pragma once

#include "gui/core/Workbench.h"

class QMenu;

namespace umatscope {

/// Fills the Edit menu: copy the result, copy the settings as a command, paste an image.
void addClipboardActions(QMenu* menu, Workbench& workbench);

/// Of the current settings, whose result is not the picture while a run is under way or has failed.
void copyToClipboard(Workbench& workbench, Product product);

} // namespace umatscope
