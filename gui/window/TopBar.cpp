#include "gui/window/TopBar.h"

#include "gui/look/Painting.h"

#include <QEvent>

namespace umatscope {

TopBar::TopBar(const QList<QAction*>& workspaces, QWidget* device)
    : m_workspaces(new Segments(workspaces, "Workspace", this)), m_device(device) {
    setNativeMenuBar(false);
    setFixedHeight(spacing::barHeight);
    setAccessibleName("Menus");
    device->setParent(this);
}

void TopBar::arrange() {
    const auto place = [this](QWidget* part, int left) {
        part->setGeometry({QPoint(left, (height() - 1 - part->sizeHint().height()) / 2), part->sizeHint()});
    };
    place(m_workspaces, (width() - m_workspaces->sizeHint().width()) / 2);
    place(m_device, width() - m_device->minimumWidth() - spacing::margin);
}

void TopBar::resizeEvent(QResizeEvent* event) {
    QMenuBar::resizeEvent(event);
    arrange();
}

bool TopBar::event(QEvent* event) {
    if (event->type() == QEvent::LayoutRequest)
        arrange();
    return QMenuBar::event(event);
}

void TopBar::paintEvent(QPaintEvent* event) {
    QMenuBar::paintEvent(event);
    QPainter(this).fillRect(0, height() - 1, width(), 1, ruleOf(palette()));
}

} // namespace umatscope
