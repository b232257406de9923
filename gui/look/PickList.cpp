#include "gui/look/PickList.h"

#include <QKeyEvent>
#include <QPainter>

namespace umatscope {

PickList::PickList(const QString& name) : FactList(name) {
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
    setContentsMargins(4, 0, 4, 0);
}

void PickList::setCurrent(int row) {
    if (std::exchange(m_current, row) != row)
        update();
}

void PickList::paintEvent(QPaintEvent* event) {
    QPainter(this).fillRect(
        0, m_current * rowHeight(), width(), rowHeight(),
        blend(palette().window().color(), palette().highlight().color(), hasFocus() ? 0.4F : 0.18F));
    FactList::paintEvent(event);
}

void PickList::mousePressEvent(QMouseEvent* event) {
    pick(event->pos().y() / rowHeight());
}

void PickList::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        pick(m_current + (event->key() == Qt::Key_Up ? -1 : 1));
    else
        FactList::keyPressEvent(event);
}

void PickList::pick(int row) {
    if (row >= 0 && row < rows())
        emit picked(row);
}

} // namespace umatscope
