#include "gui/image/controls/HistogramPlot.h"

#include "gui/look/Theme.h"

#include "gui/core/Format.h"
#include "gui/look/Painting.h"
#include <QMetaMethod>
#include <QMouseEvent>
#include <QPainter>
#include <numeric>

namespace umatscope {
namespace {

/// One spike, such as a black background, would flatten all other bars, so the scale cuts it off.
double topOfScale(std::vector<double> bars) {
    constexpr std::size_t fewestBars = 16;
    if (bars.size() < fewestBars)
        return bars.empty() ? 0 : std::ranges::max(bars);
    std::ranges::partial_sort(bars, bars.begin() + 2, std::greater());
    return std::min(bars[0], 2 * bars[1]);
}

} // namespace

HistogramPlot::HistogramPlot(int inset) : m_inset(inset) {
    setAccessibleName("Histogram");
    setToolTip("The bars show how many samples have each value, and the blue ones are selected. The line shows what "
               "each value "
               "becomes.\nDrag here to set thresh, and turn the wheel to zoom.");
    setCursor(Qt::SplitHCursor);
    setFixedHeight(fontMetrics().height() * 7);
}

void HistogramPlot::setHistogram(std::shared_ptr<const CountedHistogram> histogram, const Range& span) {
    if (histogram == m_histogram && span == m_span)
        return;
    m_histogram = std::move(histogram);
    m_span = span;
    measure();
}

void HistogramPlot::setMarks(const NumberList& marks, bool startsSelected) {
    m_marks = marks;
    m_startsSelected = startsSelected;
    update();
}

void HistogramPlot::setCurve(const std::optional<TransferCurve>& curve) {
    m_curve = curve;
    setAccessibleDescription(curve ? "becomes " + roundedText(curve->constant, 6) : "");
    update();
}

void HistogramPlot::setLogarithmic(bool logarithmic) {
    m_logarithmic = logarithmic;
    measure();
}

PlotArea HistogramPlot::area() const {
    return {QRectF(m_inset, plotTop(), columns(), height() - 1 - plotTop()), {m_span}};
}

void HistogramPlot::measure() {
    m_heights.assign(columns(), 0);
    update();
    if (!m_histogram)
        return;
    const Histogram& histogram = m_histogram->histogram;
    const auto columnOf = [&](double bin) {
        return std::min(columns() - 1, static_cast<int>(PlotAxis{m_span}.shareOf(histogram.valueOf(bin)) * columns()));
    };
    const auto scaled = [&](std::uint64_t count) {
        return m_logarithmic ? std::log1p(count) : static_cast<double>(count);
    };
    const auto isInSpan = [&](std::size_t bin) {
        return histogram.valueOf(static_cast<double>(bin) + 0.5) >= m_span.lowest &&
               histogram.valueOf(static_cast<double>(bin) - 0.5) <= m_span.highest;
    };
    std::vector<double> bars;
    for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
        if (histogram.counts[bin] > 0 && isInSpan(bin))
            bars.push_back(scaled(histogram.counts[bin]));
    }
    const double tallest = topOfScale(std::move(bars));
    for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
        if (histogram.counts[bin] == 0 || !isInSpan(bin))
            continue;
        const int first = columnOf(static_cast<double>(bin) - 0.5);
        const int last = std::max(first, columnOf(static_cast<double>(bin) + 0.5) - 1);
        for (int column = first; column <= last; ++column)
            m_heights[column] = std::max(m_heights[column], std::min(1.0, scaled(histogram.counts[bin]) / tallest));
    }
}

void HistogramPlot::draw(PlotPainter& painter) const {
    const PlotArea& plot = painter.area();
    const QColor unselected = blend(palette().window().color(), quietText(palette()), 0.8F);
    for (double x = m_inset; const double share : m_heights) {
        const bool hasChanged =
            std::ranges::count_if(m_marks, [&](double mark) { return x + 0.5 > plot.xOf(mark); }) % 2 != 0;
        painter.column(x++, share, hasChanged != m_startsSelected ? accentOf(palette()) : unselected);
    }
    painter.fillRect(m_inset, height() - 1, columns(), 1, ruleOf(palette()));
    painter.setFont(fontOf(TypeSize::Small));
    if (m_histogram) {
        const auto text = [this](double value) {
            return isFloat(m_histogram->histogram.depth) ? roundedText(value, 4) : numberText(std::round(value));
        };
        painter.write({0, 1, width() / 2.0, 18}, text(m_span.lowest) + " to " + text(m_span.highest),
                      quietText(palette()));
    }
    if (m_curve)
        drawCurve(painter, *m_curve);
    for (const double mark : m_curve ? NumberList() : m_marks)
        painter.rule(mark, blend(palette().window().color(), palette().text().color(), 0.6F));
}

void HistogramPlot::drawCurve(PlotPainter& painter, const TransferCurve& curve) const {
    const PlotAxis outputs{curve.outputs};
    QPolygonF line;
    for (const QPointF& point : curve.points)
        line << QPointF(point.x(), curve.outputs.highest > curve.outputs.lowest ? outputs.shareOf(point.y()) : 0);
    painter.curve(line, QPen(palette().text(), 2, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
    painter.write(QRectF(m_inset, plotTop() - 18, columns(), 16), accessibleDescription(), palette().text().color(),
                  curve.isConstantAbove ? Qt::AlignRight : Qt::AlignLeft);
}

void HistogramPlot::wheelEvent(QWheelEvent* event) {
    event->setAccepted(isSignalConnected(QMetaMethod::fromSignal(&HistogramPlot::zoomed)));
    emit zoomed(area().valueAt(event->position().x()), std::exp2(-event->angleDelta().y() / 240.0));
}

void HistogramPlot::resizeEvent(QResizeEvent* /*event*/) {
    measure();
}

} // namespace umatscope
