#include "gui/look/controls/MarkedSlider.h"

#include "gui/look/Theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QStyle>

namespace umatscope {

void MarkedSlider::setMarks(const QList<int>& positions) {
    if (std::exchange(m_marks, positions) != positions)
        update();
}

int MarkedSlider::inset() const {
    return style()->pixelMetric(QStyle::PM_SliderLength, nullptr, this) / 2;
}

QSize MarkedSlider::sizeHint() const {
    return {QSlider::sizeHint().width(), 28};
}

int MarkedSlider::xOf(int position) const {
    return inset() + QStyle::sliderPositionFromValue(minimum(), maximum(), position, width() - 2 * inset());
}

void MarkedSlider::mousePressEvent(QMouseEvent* event) {
    const auto distance = [&](int mark) { return std::abs(xOf(mark) - event->position().x()); };
    const auto nearest = std::ranges::min_element(std::as_const(m_marks), {}, distance);
    if (nearest != m_marks.cend() && event->position().y() > height() - 7 && distance(*nearest) < 12)
        setValue(*nearest);
    else
        QSlider::mousePressEvent(event);
}

void MarkedSlider::paintEvent(QPaintEvent* event) {
    QSlider::paintEvent(event);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colourOf(Tone::Memory, palette()));
    for (const int mark : std::as_const(m_marks))
        painter.drawEllipse(QPointF(xOf(mark), height() - 2.5), 2.2, 2.2);
}

} // namespace umatscope
