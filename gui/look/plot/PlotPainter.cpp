#include "gui/look/plot/PlotPainter.h"

#include "gui/look/Painting.h"

#include <cmath>

namespace umatscope {

QRectF PlotPainter::bar(const Range& across, double value, const QColor& colour, double gap, double leastHeight) {
    const double left = m_area.xOf(across.lowest);
    const double height = std::max(leastHeight, std::ceil(m_area.rect.bottom() - m_area.yOf(value)));
    const QRectF drawn(left, m_area.rect.bottom() - height, std::max(1.0, m_area.xOf(across.highest) - left - gap),
                       height);
    fillRect(drawn, colour);
    return drawn;
}

void PlotPainter::column(double x, double value, const QColor& colour) {
    const double top = std::floor(m_area.yOf(value));
    fillRect(QRectF(x, top, 1, m_area.rect.bottom() - top), colour);
}

QRectF PlotPainter::row(const Range& upward, double value, const QColor& colour) {
    const QRectF drawn(QPointF(m_area.rect.left(), m_area.yOf(upward.highest)), m_area.placeOf({value, upward.lowest}));
    fillRect(drawn, colour);
    return drawn;
}

void PlotPainter::rule(double across, const QPen& pen) {
    setPen(pen);
    drawLine(QLineF(m_area.xOf(across), m_area.rect.top(), m_area.xOf(across), m_area.rect.bottom()));
}

void PlotPainter::level(double upward, const QColor& colour, const QString& label, const QColor& labelColour) {
    const double y = m_area.yOf(upward);
    setPen(colour);
    drawLine(QLineF(m_area.rect.left(), y, m_area.rect.right(), y));
    write({0, y - 10, m_area.rect.left() - 6, 20}, label, labelColour, Qt::AlignRight);
}

void PlotPainter::series(const QPolygonF& values, const QColor& colour, const QColor& fill) {
    QPolygonF line;
    for (const QPointF& point : values) {
        if (const QPointF spot = m_area.placeOf(point); !line.isEmpty() && spot.x() - line.last().x() < 1)
            line.last().setY(std::min(line.last().y(), spot.y()));
        else
            line << spot;
    }
    if (line.isEmpty())
        return;
    setRenderHint(Antialiasing);
    setPen(QPen(colour, line.size() > 1 ? 1.5 : 3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    line.size() > 1 ? drawPolyline(line) : drawPoint(line.first());
    setPen(Qt::NoPen);
    setBrush(fill);
    if (const double bottom = m_area.rect.bottom(); fill.isValid())
        drawPolygon(line + QPolygonF{{line.last().x(), bottom}, {line.first().x(), bottom}});
    setBrush(Qt::NoBrush);
}

void PlotPainter::curve(const QPolygonF& values, const QPen& pen) {
    QPolygonF line;
    for (const QPointF& point : values)
        line << m_area.placeOf(point);
    setRenderHint(Antialiasing);
    setPen(pen);
    drawPolyline(line);
}

void PlotPainter::scatter(std::size_t count, const std::function<QPointF(std::size_t)>& valuesOf,
                          const QColor& colour) {
    const auto width = static_cast<std::size_t>(m_area.rect.right()) + 1;
    std::vector<bool> isDrawn(width * (static_cast<std::size_t>(m_area.rect.bottom()) + 1));
    setRenderHint(Antialiasing);
    setPen(QPen(colour, count > 2000 ? 1.8 : 4, Qt::SolidLine, Qt::RoundCap));
    for (std::size_t index = 0; index < count && m_area.rect.isValid(); ++index) {
        const QPointF values = valuesOf(index);
        if (!std::isfinite(values.x()) || !std::isfinite(values.y()))
            continue;
        const QPointF place = m_area.placeOf(values);
        if (auto drawn = isDrawn[static_cast<std::size_t>(place.y()) * width + static_cast<std::size_t>(place.x())];
            !drawn) {
            drawn = true;
            drawPoint(place);
        }
    }
}

void PlotPainter::write(const QRectF& place, const QString& text, const QColor& colour, Qt::Alignment side) {
    setPen(colour);
    drawFigures(*this, place, text, side);
}

void PlotPainter::caption(double x, double top, const QString& text, const QColor& colour) {
    const double room = fontMetrics().horizontalAdvance(text) + 4;
    const QRectF place(std::clamp(x - room / 2, 0.0, std::max(0.0, device()->width() - room)), top, room,
                       fontMetrics().height());
    if (std::ranges::any_of(m_captions, [&](const QRectF& other) { return other.intersects(place); }))
        return;
    setPen(colour);
    drawText(m_captions.emplace_back(place), Qt::AlignCenter, text);
}

} // namespace umatscope
