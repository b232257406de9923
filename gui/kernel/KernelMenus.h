#pragma once

#include "gui/kernel/document/KernelDocument.h"

class QMenu;
class QWidget;

namespace umatscope {

/// New, examples, opening and saving, and the code for OpenCV. In the editor, Ctrl+S then saves the kernel.
void fillKernelMenu(QMenu* menu, QWidget* editor, Workbench& workbench, KernelDocument& document);

} // namespace umatscope
