#pragma once

#include "gui/model/Workbench.h"
#include "gui/widgets/HistogramPlot.h"
#include "gui/widgets/NumberControl.h"

class QCheckBox;

namespace umatscope {

/// The thresh slider with its histogram.
class ThreshPanel : public QWidget {
    Q_OBJECT

public:
    explicit ThreshPanel(Workbench& workbench);

    void focusSlider() { m_thresh->slider()->setFocus(); }
    QCheckBox& logarithmicBox() { return *m_logarithmic; }

private:
    void setThresh(double value);
    void refresh();

    Workbench& m_workbench;
    NumberControl* m_thresh;
    HistogramPlot* m_plot;
    QCheckBox* m_logarithmic;
};

} // namespace umatscope
