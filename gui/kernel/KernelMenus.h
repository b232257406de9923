#pragma once

#include "gui/kernel/KernelDocument.h"

class QMenu;

namespace umatscope {

/// New, examples, opening and saving, and the code for OpenCV.
void fillKernelMenu(QMenu* menu, Workbench& workbench, KernelDocument& document);

} // namespace umatscope
