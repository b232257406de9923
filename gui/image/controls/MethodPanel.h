#pragma once

#include "gui/image/controls/Methods.h"

#include <QWidget>

class QComboBox;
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
    void refresh();

    Workbench& m_workbench;
    const std::vector<Method> m_methods = allMethods();
    QComboBox* m_box;
    QPushButton* m_tryAll;
};

} // namespace umatscope
