#pragma once

#include "gui/core/Workbench.h"

#include <QWidget>

namespace umatscope {

/// The thresholds that multi-Otsu has chosen, on the histogram.
class SplitsPanel : public QWidget {
public:
    SplitsPanel(Workbench& workbench, const Parameter& parameter);
};

} // namespace umatscope
