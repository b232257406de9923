#pragma once

#include "gui/image/controls/HistogramPlot.h"
#include "gui/look/controls/SliderScale.h"

namespace umatscope {

/// A histogram with two handles. The mouse takes the nearer one. The arrow keys move the lower, and with Shift the
/// upper.
class BoundsPlot : public HistogramPlot {
    Q_OBJECT

public:
    /// On a circle, which is drawn as hues, the handles can pass each other.
    explicit BoundsPlot(bool isCircle);

    void display(std::shared_ptr<const CountedHistogram> histogram, const SliderScale& scale, double low, double high);

signals:
    /// `bound` is 0 for the lower one and 1 for the upper.
    void moved(int bound, double value);

protected:
    void draw(PlotPainter& painter) const override;
    void pick(double value) override { moveHeld(m_scale.positionOf(value)); }
    void mousePressEvent(QMouseEvent* event) override;

    void keyPressEvent(QKeyEvent* event) override;

private:
    void moveHeld(int position);

    bool m_isCircle;
    SliderScale m_scale;
    int m_held = 0;
};

} // namespace umatscope
