#include "gui/image/controls/HistogramPlot.h"

#include "gui/look/Theme.h"

#include "gui/core/Format.h"
#include "gui/look/Painting.h"
#include <QMetaMethod>
#include <QMouseEvent>
#include <QPainter>
#include <numeric>

namespace umatscope {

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

double HistogramPlot::shareOf(double value) const {
    // Halves keep the span of the widest f64 data finite.
    const double span = m_span.highest / 2 - m_span.lowest / 2;
    return span > 0 ? std::clamp((value / 2 - m_span.lowest / 2) / span, 0.0, 1.0) : 0;
}

double HistogramPlot::valueAt(double x) const {
    return std::lerp(m_span.lowest, m_span.highest, std::clamp((x - m_inset) / columns(), 0.0, 1.0));
}

void HistogramPlot::measure() {
    m_heights.assign(columns(), 0);
    update();
    if (!m_histogram)
        return;
    const Histogram& histogram = m_histogram->histogram;
    const auto columnOf = [&](double bin) {
        return std::min(columns() - 1, static_cast<int>(shareOf(histogram.valueOf(bin)) * columns()));
    };
    const auto scaled = [&](std::uint64_t count) {
        return m_logarithmic ? std::log1p(count) : static_cast<double>(count);
    };
    const auto isInSpan = [&](std::size_t bin) {
        return histogram.valueOf(static_cast<double>(bin) + 0.5) >= m_span.lowest &&
               histogram.valueOf(static_cast<double>(bin) - 0.5) <= m_span.highest;
    };
    double tallest = 0;
    for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin)
        tallest =
            histogram.counts[bin] > 0 && isInSpan(bin) ? std::max(tallest, scaled(histogram.counts[bin])) : tallest;
    for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
        if (histogram.counts[bin] == 0 || !isInSpan(bin))
            continue;
        const int first = columnOf(static_cast<double>(bin) - 0.5);
        const int last = std::max(first, columnOf(static_cast<double>(bin) + 0.5) - 1);
        for (int column = first; column <= last; ++column)
            m_heights[column] = std::max(m_heights[column], scaled(histogram.counts[bin]) / tallest);
    }
}

void HistogramPlot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor ink = palette().text().color();
    const QColor below = blend(palette().window().color(), quietText(palette()), 0.8F);
    for (int column = 0; column < static_cast<int>(m_heights.size()); ++column) {
        const int bar = qCeil(m_heights[column] * (height() - 1 - plotTop()));
        const bool hasChanged =
            std::ranges::count_if(m_marks, [&](double mark) { return m_inset + column + 0.5 > xOf(mark); }) % 2 != 0;
        painter.fillRect(m_inset + column, height() - 1 - bar, 1, bar,
                         hasChanged != m_startsSelected ? accentOf(palette()) : below);
    }
    paintAxis(painter);
    painter.fillRect(m_inset, height() - 1, columns(), 1, ruleOf(palette()));
    if (m_curve) {
        paintCurve(painter, *m_curve);
        return;
    }
    for (const double mark : m_marks)
        painter.fillRect(QRectF(xOf(mark) - 0.5, plotTop(), 1, height()), blend(palette().window().color(), ink, 0.6F));
}

void HistogramPlot::paintCurve(QPainter& painter, const TransferCurve& curve) const {
    const auto [lowest, highest] = curve.outputs;
    QPolygonF line;
    for (const QPointF& point : curve.points) {
        const double share = highest > lowest ? (point.y() / 2 - lowest / 2) / (highest / 2 - lowest / 2) : 0;
        line << QPointF(xOf(point.x()), std::lerp(height() - 1.0, plotTop(), std::clamp(share, 0.0, 1.0)));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(palette().text(), 2, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
    painter.drawPolyline(line);
    painter.setFont(fontOf(TypeSize::Small));
    drawFigures(painter, QRectF(m_inset, plotTop() - 18, columns(), 16), accessibleDescription(),
                curve.isConstantAbove ? Qt::AlignRight : Qt::AlignLeft);
}

void HistogramPlot::paintAxis(QPainter& painter) const {
    if (!m_histogram)
        return;
    const auto text = [this](double value) {
        return isFloat(m_histogram->histogram.depth) ? roundedText(value, 4) : numberText(std::round(value));
    };
    painter.setFont(fontOf(TypeSize::Small));
    painter.setPen(quietText(palette()));
    drawFigures(painter, {0, 1, width() / 2.0, 18}, text(m_span.lowest) + " to " + text(m_span.highest));
}

void HistogramPlot::wheelEvent(QWheelEvent* event) {
    event->setAccepted(isSignalConnected(QMetaMethod::fromSignal(&HistogramPlot::zoomed)));
    emit zoomed(valueAt(event->position().x()), std::exp2(-event->angleDelta().y() / 240.0));
}

void HistogramPlot::resizeEvent(QResizeEvent* /*event*/) {
    measure();
}

void HistogramPlot::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void HistogramPlot::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton))
        emit picked(valueAt(event->position().x()));
}

} // namespace umatscope
