#include "gui/image/strip/StepCard.h"

#include "gui/core/Format.h"
#include "gui/look/Painting.h"

#include <QMouseEvent>
#include <QRegularExpression>

namespace umatscope {

StepCard::StepCard(QWidget* parent) : QAbstractButton(parent) {
    setCheckable(true);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
}

void StepCard::display(const CardText& text, const QImage& thumbnail) {
    if (text == m_text && thumbnail.cacheKey() == m_thumbnail.cacheKey())
        return;
    // Digits are drawn as wide as a zero. For one step the width only grows, so that a drag moves no card.
    const auto widthOf = [](QString words, const QFont& font) {
        static const QRegularExpression digit("[0-9]");
        return QFontMetrics(font).horizontalAdvance(words.replace(digit, "0")) + 2;
    };
    m_wordsWidth =
        std::max({text.title == m_text.title ? m_wordsWidth : 0, widthOf(text.title, fontOf(TypeSize::Body, true)),
                  widthOf(text.value, font()), text.state.isEmpty() ? widthOf(text.time, font()) : 0});
    m_text = text;
    m_thumbnail = thumbnail;
    const QString rest = (text.value + '\n' + text.state + ' ' + text.time).trimmed();
    setAccessibleName(text.title + " card");
    setAccessibleDescription(rest);
    setToolTip(asRichText(text.title + '\n' + rest));
    update();
}

QSize StepCard::sizeHint() const {
    return {std::clamp(m_wordsWidth + thumbnailSide + 22, fullWidth, mostWidth), thumbnailSide + 16};
}

/// The whole picture lies in the middle of a dark square.
void StepCard::paintThumbnail(QPainter& painter, const QRectF& area) const {
    fillRounded(painter, area, colourOf(Surface::Panel, palette()), 4);
    if (m_thumbnail.isNull())
        return;
    QRectF place({}, QSizeF(m_thumbnail.size()).scaled(area.size(), Qt::KeepAspectRatio).expandedTo({2, 2}));
    place.moveCenter(area.center());
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(place, m_thumbnail);
}

/// The title stands under the thumbnail in up to two lines, or not at all if it would be cut.
void StepCard::paintNarrow(QPainter& painter, const QColor& titleInk) const {
    constexpr int flags = static_cast<int>(Qt::AlignCenter) | Qt::TextWordWrap;
    const bool hasMissed = m_text.tone && *m_text.tone != Tone::Memory;
    // A sign says what the colour does.
    const QString title = (hasMissed ? "*" : "") + m_text.title;
    painter.setFont(fontOf(TypeSize::Small));
    const QSize needed = painter.fontMetrics().boundingRect({0, 0, width() - 4, 0}, flags, title).size();
    const bool fits = needed.width() <= width() - 4 && needed.height() < 2.5 * painter.fontMetrics().height();
    const double wordsHeight = fits ? needed.height() + 2 : 0;
    const double side = std::min({50.0, width() - 6.0, height() - wordsHeight - 8});
    const double top = (height() - wordsHeight - side) / 2;
    paintThumbnail(painter, {(width() - side) / 2, top, side, side});
    painter.setPen(hasMissed ? colourOf(*m_text.tone, palette()) : titleInk);
    if (fits)
        painter.drawText(QRectF(2, top + side + 1, width() - 4, wordsHeight), flags, title);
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
    constexpr int smallThumbnail = 44;
    QPainter painter(this);
    if (m_text.isOn || isChecked())
        fillRounded(painter, rect(), colourOf(isChecked() ? Surface::Selected : Surface::Raised, palette()), corner);
    if (isChecked() || hasFocus() || underMouse() || !m_text.isOn)
        outlineRounded(painter, rect(),
                       isChecked() || hasFocus() ? accentOf(palette())
                                                 : blend(ruleOf(palette()), quietText(palette()), 0.3F),
                       hasFocus() ? 3 : 1, corner);
    const QColor titleInk = m_text.isOn ? palette().windowText().color() : quietText(palette());
    const int needed = std::max(m_wordsWidth, 72) + 20;
    if (m_text.hasThumbnail && width() < needed + smallThumbnail && width() < mostWidth && !isChecked()) {
        paintNarrow(painter, titleInk);
        return;
    }
    const double side =
        !m_text.hasThumbnail ? 0 : std::clamp(std::min(width() - needed, height() - 12), smallThumbnail, thumbnailSide);
    if (m_text.hasThumbnail)
        paintThumbnail(painter, {8, (height() - side) / 2, side, side});
    const double left = m_text.hasThumbnail ? side + 17 : 10;
    const double pitch = std::min(21.0, (height() - 4) / 3.0);
    const QRectF line(left, height() / 2.0 - 1.5 * pitch, width() - left - 3, pitch);
    painter.setFont(fontOf(TypeSize::Body, true));
    painter.setPen(titleInk);
    drawFigures(painter, line, m_text.title);
    painter.setFont(font());
    painter.setPen(quietText(palette()));
    drawFigures(painter, line.translated(0, pitch), m_text.value);
    paintState(painter, line.translated(0, 2 * pitch));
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
