#include "gui/image/play/PaceLine.h"

#include "gui/core/Format.h"
#include "gui/look/Painting.h"

#include <QPainter>

namespace umatscope {

PaceLine::PaceLine(const Player& player) : m_player(player) {
    setAccessibleName("Pace");
    setToolTip(
        "A frame is decoded while the chain runs on the frame before it. The right side has the time of that run.");
    setFont(fontOf(TypeSize::Small));
    setFixedHeight(fontMetrics().height() + 2);
    connect(&player, &Player::changed, this, &PaceLine::refresh);
}

void PaceLine::refresh() {
    QList<TimePart> parts = m_player.frameParts();
    parts.removeIf([](const TimePart& part) { return part.ms <= 0; });
    const bool compiled = std::ranges::count(parts, TimeKind::Build, &TimePart::kind) > 0;
    if (m_player.isPlaying() && !compiled && nowMs() < m_heldUntilMs)
        return;
    m_heldUntilMs = nowMs() + (compiled ? 1500 : 250);
    m_parts = parts;
    const std::optional<double> rate = m_player.framesASecond();
    m_rate = rate ? decimalText(*rate, 1) + QString(" frames a second, %1 dropped").arg(m_player.droppedFrames()) : "";
    QStringList spoken{m_rate};
    for (const TimePart& part : std::as_const(m_parts))
        spoken << part.name + ' ' + durationText(part.ms);
    setAccessibleDescription(spoken.join('\n'));
    update();
}

void PaceLine::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(palette().windowText().color());
    QRectF rest = rect();
    drawFigures(painter, rest, m_rate);
    rest.setLeft(fontMetrics().horizontalAdvance(m_rate) + 8);
    for (const TimePart& part : std::views::reverse(m_parts)) {
        const double room = fontMetrics().horizontalAdvance(part.name + " 0.00 ms") + 22;
        if (room > rest.width())
            break;
        const QRectF place(rest.right() - room, 0, room, height());
        fillRounded(painter, {place.left() + 8, place.center().y() - 3, 6, 6}, colourOf(part.kind, palette()), 2);
        painter.setPen(part.kind == TimeKind::Build ? colourOf(Tone::Compiled, palette()) : quietText(palette()));
        drawFigures(painter, place.adjusted(18, 0, 0, 0), part.name + ' ' + durationText(part.ms));
        rest.setRight(place.left());
    }
}

} // namespace umatscope
