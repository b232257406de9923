#pragma once

#include "gui/look/Segments.h"

#include <QMenuBar>

namespace umatscope {

/// The menus, with the workspaces in the middle and the device at the right.
class TopBar : public QMenuBar {
public:
    TopBar(const QList<QAction*>& workspaces, QWidget* device);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    void arrange();

    Segments* m_workspaces;
    QWidget* m_device;
};

} // namespace umatscope
