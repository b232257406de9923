#pragma once

#include "gui/core/Workbench.h"

#include <QMenu>

namespace umatscope {

/// Asks for a file, and makes it the truth that results are scored against.
void chooseTruth(QWidget* parent, Workbench& workbench);

/// What Diff, the figures and the tuner compare the result with.
void fillReferenceMenu(QMenu* menu, Workbench& workbench);

} // namespace umatscope
