#include "gui/widgets/MarkedSlider.h"

#include "gui/view/Theme.h"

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
    return QSlider::sizeHint() + QSize(0, 12);
}

void MarkedSlider::paintEvent(QPaintEvent* event) {
    QSlider::paintEvent(event);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colourOf(Tone::Memory, palette()));
    for (const int mark : std::as_const(m_marks)) {
        const int x = inset() + QStyle::sliderPositionFromValue(minimum(), maximum(), mark, width() - 2 * inset());
        painter.drawEllipse(QPointF(x + 0.5, height() - 3), 2.2, 2.2);
    }
}

} // namespace umatscope
