#pragma once

#include "gui/core/Workbench.h"
#include <QDialog>

namespace umatscope {

/// What the open file says about itself, with a field for its no-data value. It follows the window.
class InfoDialog : public QDialog {
public:
    InfoDialog(Workbench& workbench, QWidget* parent);
};

} // namespace umatscope
