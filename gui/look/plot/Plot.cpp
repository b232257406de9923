#include "gui/look/plot/Plot.h"

#include <QKeyEvent>

namespace umatscope {

void Plot::paintEvent(QPaintEvent* /*event*/) {
    PlotPainter painter(*this, area());
    draw(painter);
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton))
        pick(area().valueAt(event->position().x()));
}

void Plot::keyPressEvent(QKeyEvent* event) {
    const bool isArrow = event->key() == Qt::Key_Left || event->key() == Qt::Key_Right;
    if (!isArrow || !step(event->key() == Qt::Key_Left ? -1 : 1))
        QWidget::keyPressEvent(event);
}

} // namespace umatscope
