#include "gui/image/strip/StepCard.h"

#include "gui/core/Format.h"
#include "gui/look/Painting.h"

#include <QMouseEvent>

namespace umatscope {

StepCard::StepCard(QWidget* parent) : QAbstractButton(parent) {
    setCheckable(true);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
}

void StepCard::display(const CardText& text, const QImage& thumbnail) {
    if (text == m_text && thumbnail.cacheKey() == m_thumbnail.cacheKey())
        return;
    m_text = text;
    m_thumbnail = thumbnail;
    const QString rest = (text.value + '\n' + text.state + ' ' + text.time).trimmed();
    setAccessibleName(text.title + " card");
    setAccessibleDescription(rest);
    setToolTip(asRichText(text.title + '\n' + rest));
    update();
}

void StepCard::paintThumbnail(QPainter& painter, const QRectF& area) const {
    if (m_thumbnail.isNull()) {
        fillRounded(painter, area, colourOf(Surface::Panel, palette()), 4);
        return;
    }
    QBrush picture(m_thumbnail);
    const double scale = area.width() / m_thumbnail.width();
    picture.setTransform(QTransform::fromTranslate(area.x(), area.y()).scale(scale, scale));
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.setPen(Qt::NoPen);
    painter.setBrush(picture);
    painter.drawRoundedRect(area, 4, 4);
}

void StepCard::paintState(QPainter& painter, QRectF line) const {
    if (m_text.state.isEmpty()) {
        drawFigures(painter, line, m_text.time);
        return;
    }
    const QColor ink = m_text.tone ? colourOf(*m_text.tone, palette()) : quietText(palette());
    fillRounded(painter, {line.left(), line.center().y() - 4, 8, 8}, ink, 4);
    line.setLeft(line.left() + 12);
    painter.setPen(ink);
    line.setLeft(line.left() + drawFigures(painter, line, m_text.state) + 4);
    painter.setPen(palette().windowText().color());
    if (fontMetrics().horizontalAdvance(m_text.time) < line.width() - 2)
        drawFigures(painter, line, m_text.time);
}

void StepCard::paintEvent(QPaintEvent* /*event*/) {
    constexpr double corner = spacing::radius + 2;
    constexpr int leastWidthForLines = 140;
    QPainter painter(this);
    if (m_text.isOn || isChecked())
        fillRounded(painter, rect(), colourOf(isChecked() ? Surface::Selected : Surface::Raised, palette()), corner);
    if (isChecked() || hasFocus() || underMouse() || !m_text.isOn)
        outlineRounded(painter, rect(),
                       isChecked() || hasFocus() ? accentOf(palette())
                                                 : blend(ruleOf(palette()), quietText(palette()), 0.3F),
                       hasFocus() ? 3 : 1, corner);
    const QColor titleInk = m_text.isOn ? palette().windowText().color() : quietText(palette());
    if (width() < leastWidthForLines && m_text.hasThumbnail) {
        const double side = std::min(50, width() - 6);
        paintThumbnail(painter, {(width() - side) / 2, 7 + (50 - side) / 2, side, side});
        painter.setFont(fontOf(TypeSize::Small));
        painter.setPen(m_text.tone && *m_text.tone != Tone::Memory ? colourOf(*m_text.tone, palette()) : titleInk);
        drawFigures(painter, {2, height() - 22.0, width() - 4.0, 18}, // A sign says what the colour does.
                    (m_text.tone && *m_text.tone != Tone::Memory ? "*" : "") + m_text.title, Qt::AlignHCenter);
        return;
    }
    const double side = !m_text.hasThumbnail ? 0 : width() < fullWidth - 10 ? 44 : thumbnailSide;
    if (m_text.hasThumbnail)
        paintThumbnail(painter, {8, (height() - side) / 2, side, side});
    const double left = m_text.hasThumbnail ? side + 17 : 10;
    QRectF line(left, height() / 2.0 - 32, width() - left - 3, 20);
    painter.setFont(fontOf(TypeSize::Body, true));
    painter.setPen(titleInk);
    drawFigures(painter, line, m_text.title);
    painter.setFont(font());
    painter.setPen(quietText(palette()));
    drawFigures(painter, line.translated(0, 21), m_text.value);
    paintState(painter, line.translated(0, 42));
}

void StepCard::mousePressEvent(QMouseEvent* event) {
    m_pressedX = event->globalPosition().toPoint().x();
    QAbstractButton::mousePressEvent(event);
}

void StepCard::mouseMoveEvent(QMouseEvent* event) {
    const int distance = event->globalPosition().toPoint().x() - m_pressedX;
    m_isDragged = event->buttons().testFlag(Qt::LeftButton) && (m_isDragged || std::abs(distance) > 8);
    if (m_isDragged)
        emit dragged(distance);
}

void StepCard::mouseReleaseEvent(QMouseEvent* event) {
    if (!std::exchange(m_isDragged, false)) {
        QAbstractButton::mouseReleaseEvent(event);
        return;
    }
    setDown(false);
    emit dropped();
}

} // namespace umatscope
