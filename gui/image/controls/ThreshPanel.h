#pragma once

#include "gui/core/Workbench.h"
#include "gui/image/controls/HistogramPlot.h"
#include "gui/look/NumberControl.h"

class QCheckBox;
class QPushButton;

namespace umatscope {

/// The thresh slider with its histogram, and the region that limits the histogram.
class ThreshPanel : public QWidget {
    Q_OBJECT

public:
    explicit ThreshPanel(Workbench& workbench);

    QCheckBox& logarithmicBox() { return *m_logarithmic; }

signals:
    /// The next drag on the image should mark a region.
    void regionWanted();

private:
    void setThresh(const Value& value);
    void refresh();

    Workbench& m_workbench;
    NumberControl* m_thresh;
    HistogramPlot* m_plot;
    QCheckBox* m_logarithmic;
    QPushButton* m_region;
    QWidget* m_unzoom = nullptr;
};

} // namespace umatscope
