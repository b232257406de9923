#include "gui/look/TimeBar.h"

#include "gui/core/Format.h"
#include <QPainter>

namespace umatscope {

namespace {

constexpr int legendRows = 3;

} // namespace

QColor colourOf(TimeKind kind, const QPalette& palette) {
    constexpr std::array<QRgb, 5> colours{0, 0x9b6fd6, 0x2f7fd6, 0x2bb3a3, 0x9aa1ab};
    return kind == TimeKind::Build ? colourOf(Tone::Compiled, palette)
                                   : QColor(colours.at(static_cast<std::size_t>(kind)));
}

void paintParts(QPainter& painter, const QRectF& area, const QList<TimePart>& parts, double wholeMs,
                const QPalette& palette) {
    double left = area.left();
    for (const TimePart& part : parts) {
        const double width = wholeMs > 0 ? area.width() * part.ms / wholeMs : 0;
        painter.fillRect(QRectF(left, area.top(), part.ms > 0 ? std::max(1.0, width) : 0, area.height()),
                         colourOf(part.kind, palette));
        left += width;
    }
}

TimeBar::TimeBar(const QString& name) {
    setAccessibleName(name);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void TimeBar::setParts(const QList<TimePart>& parts) {
    m_parts = parts;
    m_totalMs = 0;
    QStringList spoken;
    for (const TimePart& part : parts) {
        m_totalMs += part.ms;
        spoken << part.name + ' ' + durationText(part.ms);
    }
    setAccessibleDescription(spoken.join('\n'));
    update();
}

QSize TimeBar::sizeHint() const {
    return {100, (legendRows + 1) * (fontMetrics().height() + 1) + 2};
}

void TimeBar::paintEvent(QPaintEvent* /*event*/) {
    if (m_parts.isEmpty())
        return;
    QPainter painter(this);
    const double line = fontMetrics().height() + 1;
    paintParts(painter, {0, 1, 1.0 * width(), line - 3}, m_parts, m_totalMs, palette());
    const double columnWidth = (width() - line) / 2;
    for (int i = 0; i <= m_parts.size(); ++i) {
        const auto [column, row] = std::div(i, legendRows);
        const QRectF cell(column * (columnWidth + line), (row + 1) * line + 2, columnWidth, line);
        const bool isTotal = i == m_parts.size();
        const double ms = isTotal ? m_totalMs : m_parts[i].ms;
        if (!isTotal)
            painter.fillRect(QRectF(cell.left(), cell.center().y() - line / 4, line / 3, line / 2),
                             colourOf(m_parts[i].kind, palette()));
        painter.setPen(isTotal ? palette().windowText().color() : quietText(palette()));
        painter.drawText(cell.adjusted(line * 0.55, 0, 0, 0), Qt::AlignVCenter, isTotal ? "total" : m_parts[i].name);
        painter.setPen(palette().windowText().color());
        painter.drawText(cell, Qt::AlignVCenter | Qt::AlignRight, ms > 0 ? durationText(ms) : "–");
    }
}

} // namespace umatscope
