#pragma once

#include "gui/core/Workbench.h"

#include <QMenu>

namespace umatscope {

/// What Diff, the figures and the tuner compare the result with.
void fillReferenceMenu(QMenu* menu, Workbench& workbench);

} // namespace umatscope
