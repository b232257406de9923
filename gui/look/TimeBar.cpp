#include "gui/look/TimeBar.h"

#include "gui/core/Format.h"
#include "gui/look/Painting.h"
#include <QPainter>

namespace umatscope {

QColor colourOf(TimeKind kind, const QPalette& palette) {
    constexpr std::array<QRgb, 7> colours{0, 0, 0x2bb3a3, 0x4a90e2, 0x9b6fd6, 0x5d6673, 0x9aa1ab};
    if (kind == TimeKind::Build || kind == TimeKind::LookUp)
        return colourOf(kind == TimeKind::Build ? Tone::Compiled : Tone::Memory, palette);
    return colours.at(static_cast<std::size_t>(kind));
}

void paintParts(QPainter& painter, const QRectF& area, const QList<TimePart>& parts, double wholeMs,
                const QPalette& palette) {
    const double radius = std::min(4.0, area.height() / 2);
    double left = area.left();
    for (const TimePart& part : parts) {
        const double width = wholeMs > 0 ? area.width() * part.ms / wholeMs : 0;
        if (const double shown = std::max(2.0, width - 1); part.ms > 0)
            fillRounded(painter, {std::min(left, area.right() - shown), area.top(), shown, area.height()},
                        colourOf(part.kind, palette), std::min(radius, shown / 2));
        left += width;
    }
}

TimeBar::TimeBar(const QString& name, int rows) : m_rows(rows) {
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
    return {100, fontMetrics().height() * 7 / 8 + m_rows * (fontMetrics().height() + 3)};
}

void TimeBar::paintEvent(QPaintEvent* /*event*/) {
    if (m_parts.isEmpty())
        return;
    QPainter painter(this);
    const double line = fontMetrics().height() + 3;
    const double mark = fontMetrics().height() / 2.0;
    paintParts(painter, {0, 1, 1.0 * width(), mark}, m_parts, m_totalMs, palette());
    QRectF row(0, height() - m_rows * line, width(), line);
    for (const TimePart& part : std::as_const(m_parts)) {
        fillRounded(painter, {0, row.center().y() - mark / 2, mark, mark}, colourOf(part.kind, palette()), mark / 4);
        painter.setPen(quietText(palette()));
        drawFigures(painter, row.adjusted(mark * 1.8, 0, 0, 0), part.name);
        painter.setPen(palette().windowText().color());
        drawFigures(painter, row, part.ms > 0 ? durationText(part.ms) : "–", Qt::AlignRight);
        row.translate(0, line);
    }
}

} // namespace umatscope
