#pragma once

#include "gui/model/Workbench.h"

#include <QWidget>

namespace umatscope {

/// The thresholds that multi-Otsu has chosen, on the histogram.
class ClassesPanel : public QWidget {
public:
    explicit ClassesPanel(Workbench& workbench);
};

} // namespace umatscope
