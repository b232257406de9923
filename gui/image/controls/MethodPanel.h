#pragma once

#include "gui/image/controls/Methods.h"

#include <QWidget>

class QAction;
class QMenu;
class QPushButton;

namespace umatscope {

/// Chooses between a thresh set by hand, an automatic method, a local one and the other ways to select.
class MethodPanel : public QWidget {
    Q_OBJECT

public:
    explicit MethodPanel(Workbench& workbench);

signals:
    void galleryWanted();

private:
    void fill(QMenu* menu);
    void refresh();

    Workbench& m_workbench;
    const std::vector<Method> m_methods = allMethods();
    QPushButton* m_button;
    /// One for each method.
    QList<QAction*> m_actions;
    QPushButton* m_tryAll;
};

} // namespace umatscope
