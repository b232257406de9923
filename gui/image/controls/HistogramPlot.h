#pragma once

#include "engine/chain/Report.h"
#include "gui/core/view/TransferCurve.h"

#include "gui/look/plot/Plot.h"

namespace umatscope {

/// A histogram with marks, at each of which the bars change between selected and not. Pressing or dragging on it picks
/// a value.
class HistogramPlot : public Plot {
    Q_OBJECT

public:
    /// `inset` is the margin at both sides that lines the plot up with a slider below it.
    explicit HistogramPlot(int inset);

    /// `span` runs from the left end to the right one. `histogram` may be null.
    void setHistogram(std::shared_ptr<const CountedHistogram> histogram, const Range& span);
    /// `startsSelected` is for the bars below the lowest mark.
    void setMarks(const NumberList& marks, bool startsSelected = false);
    void setLogarithmic(bool logarithmic);

    /// Draws what becomes of each value over the bars, in place of a line at each mark.
    void setCurve(const std::optional<TransferCurve>& curve);

    /// For each pixel column, the tallest of its bins as a share of the plot's height.
    const std::vector<double>& heights() const { return m_heights; }

signals:
    void picked(double value);
    /// By the wheel: `factor` is the share of the span that is to be left.
    void zoomed(double around, double factor);

protected:
    PlotArea area() const override;
    void draw(PlotPainter& painter) const override;
    void resizeEvent(QResizeEvent* event) override;
    void pick(double value) override { emit picked(value); }
    void wheelEvent(QWheelEvent* event) override;

    const NumberList& marks() const { return m_marks; }

private:
    int columns() const { return std::max(1, width() - 2 * m_inset); }

    void measure();
    void drawCurve(PlotPainter& painter, const TransferCurve& curve) const;
    /// The top of the bars. Above them lie a line for the span and, with a curve, one for its caption.
    int plotTop() const { return (fontMetrics().height() + 2) * (m_curve ? 2 : 1) + 3; }

    int m_inset;
    std::shared_ptr<const CountedHistogram> m_histogram;
    Range m_span;
    NumberList m_marks;
    std::optional<TransferCurve> m_curve;
    bool m_startsSelected = false;
    bool m_logarithmic = false;
    std::vector<double> m_heights;
};

} // namespace umatscope
