#pragma once

#include "gui/kernel/KernelPanel.h"
#include "gui/look/TabDrawer.h"

class QAction;

namespace umatscope {

/// Keeps the kernel editor either on its page of the drawer or in a column beside the picture.
class EditorDock : public QObject {
    Q_OBJECT
public:
    EditorDock(KernelPanel* panel, TabDrawer* tabs);

    /// The column, which is hidden while the editor is in the drawer.
    QWidget* column() const { return m_column; }
    /// It is checked while the editor is beside the picture.
    QAction* action() const { return m_action; }
    /// Brings the editor into sight, wherever it is.
    void reveal();

private:
    void place(bool isBeside);

    KernelPanel* m_panel;
    TabDrawer* m_tabs;
    QWidget* m_page = new QWidget;
    QWidget* m_column = new QWidget;
    Label* m_absence = Label::quiet("The editor is beside the picture. Ctrl+E brings it back here.");
    QAction* m_action;
};

} // namespace umatscope
