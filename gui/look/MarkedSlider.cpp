#include "gui/look/MarkedSlider.h"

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
    return QSlider::sizeHint() + QSize(0, m_labels.isEmpty() ? 12 : 22);
}

void MarkedSlider::setLabels(const QStringList& labels) {
    m_labels = labels;
    updateGeometry();
    update();
}

int MarkedSlider::xOf(int position) const {
    return inset() + QStyle::sliderPositionFromValue(minimum(), maximum(), position, width() - 2 * inset());
}

void MarkedSlider::mousePressEvent(QMouseEvent* event) {
    const auto distance = [&](int mark) { return std::abs(xOf(mark) - event->position().x()); };
    const auto nearest = std::ranges::min_element(std::as_const(m_marks), {}, distance);
    if (nearest != m_marks.cend() && event->position().y() > height() - 8 && distance(*nearest) < 12 &&
        m_labels.isEmpty())
        setValue(*nearest);
    else
        QSlider::mousePressEvent(event);
}

void MarkedSlider::paintEvent(QPaintEvent* event) {
    QSlider::paintEvent(event);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(scaledFont(font(), 0.8));
    for (int position = 0; position < m_labels.size(); ++position) {
        const int length = painter.fontMetrics().horizontalAdvance(m_labels[position]);
        painter.setPen(position == value() ? palette().windowText().color() : quietText(palette()));
        painter.drawText(std::max(0, std::min(xOf(position) - length / 2, width() - length)), height() - 2,
                         m_labels[position]);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colourOf(Tone::Memory, palette()));
    for (const int mark : std::as_const(m_marks))
        painter.drawEllipse(QPointF(xOf(mark) + 0.5, m_labels.isEmpty() ? height() - 3 : 6), 2.2, 2.2);
}

} // namespace umatscope
