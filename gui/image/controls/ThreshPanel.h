#pragma once

#include "gui/core/Workbench.h"
#include "gui/image/controls/HistogramPlot.h"
#include "gui/look/controls/NumberControl.h"

class QToolButton;

namespace umatscope {

/// The thresh slider with its histogram, and the region that limits the histogram.
class ThreshPanel : public QWidget {
    Q_OBJECT

public:
    explicit ThreshPanel(Workbench& workbench);

    QToolButton& logarithmicButton() { return *m_logarithmic; }
    /// Where room is short, the slider stands alone.
    void setPlotShown(bool isShown) { m_plot->setVisible(isShown); }

signals:
    /// The next drag on the image should mark a region.
    void regionWanted();

private:
    void setThresh(const Value& value);
    void refresh();

    Workbench& m_workbench;
    NumberControl* m_thresh;
    HistogramPlot* m_plot;
    QToolButton* m_logarithmic;
    QToolButton* m_region;
    QToolButton* m_unzoom;
};

} // namespace umatscope
