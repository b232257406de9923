#include "gui/image/controls/BoundsPlot.h"

#include <QKeyEvent>
#include <QMouseEvent>
#include <QPainter>

#include <algorithm>

namespace umatscope {

BoundsPlot::BoundsPlot(bool isCircle) : HistogramPlot(7), m_isCircle(isCircle) {
    setToolTip("Drag a handle. The arrow keys move the lower one, and with Shift the upper one.");
    setFocusPolicy(Qt::StrongFocus);
    setMarks({0, 0});
}

void BoundsPlot::display(std::shared_ptr<const CountedHistogram> histogram, const SliderScale& scale, double low,
                         double high) {
    m_scale = scale;
    setHistogram(std::move(histogram), scale.range());
    setMarks({low, high}, low > high);
}

void BoundsPlot::draw(PlotPainter& painter) const {
    HistogramPlot::draw(painter);
    const int left = qRound(area().xOf(m_scale.range().lowest));
    const int right = qRound(area().xOf(m_scale.range().highest));
    for (int x = left; m_isCircle && x < right; ++x)
        painter.fillRect(x, height() - 5, 1, 4, QColor::fromHsv(359 * (x - left) / (right - left), 220, 255));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(palette().text(), 1.2));
    // The handles stay clear of the range that is written above them.
    const double middle = (height() + fontMetrics().height()) / 2.0;
    for (const int bound : {0, 1}) {
        painter.setBrush(hasFocus() && bound == m_held ? palette().highlight() : palette().button());
        painter.drawRoundedRect(QRectF(area().xOf(marks()[bound]) - 4, middle - 9, 8.5, 18), 3, 3);
    }
}

void BoundsPlot::mousePressEvent(QMouseEvent* event) {
    const double x = event->position().x();
    const double toLow = std::abs(x - area().xOf(marks()[0]));
    const double toHigh = std::abs(x - area().xOf(marks()[1]));
    m_held = toHigh < toLow || (toHigh == toLow && x > area().xOf(marks()[1])) ? 1 : 0;
    mouseMoveEvent(event);
    update();
}

void BoundsPlot::keyPressEvent(QKeyEvent* event) {
    const int page = std::max(1, m_scale.steps() / 25);
    const int key = event->key();
    const int steps = key == Qt::Key_Right      ? 1
                      : key == Qt::Key_Left     ? -1
                      : key == Qt::Key_PageUp   ? page
                      : key == Qt::Key_PageDown ? -page
                                                : 0;
    if (steps == 0) {
        HistogramPlot::keyPressEvent(event);
        return;
    }
    m_held = event->modifiers().testFlag(Qt::ShiftModifier) ? 1 : 0;
    moveHeld(std::clamp(m_scale.positionOf(marks()[m_held]) + steps, 0, m_scale.steps()));
}

void BoundsPlot::moveHeld(int position) {
    const double value = m_scale.valueAt(position);
    emit moved(m_held, m_isCircle ? value : m_held == 0 ? std::min(value, marks()[1]) : std::max(value, marks()[0]));
}

} // namespace umatscope
