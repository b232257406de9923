#pragma once

#include "gui/look/plot/PlotArea.h"

#include <QPainter>
#include <QWidget>

namespace umatscope {

/// Draws the marks of a plot, which are given in the values of its axes.
class PlotPainter : public QPainter {
public:
    PlotPainter(QWidget& widget, const PlotArea& area) : QPainter(&widget), m_area(area) {}

    const PlotArea& area() const { return m_area; }

    /// A bar from the bottom. `gap` pixels stay free at its right, and it is at least `leastHeight` pixels tall.
    QRectF bar(const Range& across, double value, const QColor& colour, double gap = 1, double leastHeight = 2);
    /// A bar of one pixel's width, at that place in the widget.
    void column(double x, double value, const QColor& colour);
    /// A bar from the left, between those two values of the upward axis.
    QRectF row(const Range& upward, double value, const QColor& colour);
    /// A line from the top to the bottom.
    void rule(double across, const QPen& pen);
    /// A line from the left to the right, with a label to its left.
    void level(double upward, const QColor& colour, const QString& label, const QColor& labelColour);
    /// Each column of the screen gets one point of the line, which is the highest. A valid `fill` colours what is
    /// below.
    void series(const QPolygonF& values, const QColor& colour, const QColor& fill = {});
    /// A line through every point.
    void curve(const QPolygonF& values, const QPen& pen);
    /// Each pixel is drawn once, however many of the `count` points fall on it.
    void scatter(std::size_t count, const std::function<QPointF(std::size_t)>& valuesOf, const QColor& colour);

    /// One line of text in a rectangle of the widget.
    void write(const QRectF& place, const QString& text, const QColor& colour, Qt::Alignment side = Qt::AlignLeft);
    /// The same, centred on `x` within the widget. It is left out if it would cover an earlier caption.
    void caption(double x, double top, const QString& text, const QColor& colour);

private:
    PlotArea m_area;
    std::vector<QRectF> m_captions;
};

} // namespace umatscope
