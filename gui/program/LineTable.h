#pragma once

#include "gui/program/Inspection.h"

class QTreeWidget;

namespace umatscope {

/// The lines of a watched program, the costliest first. A click on one leads to its call.
QTreeWidget* makeLineTable(Inspection& inspection);

} // namespace umatscope
