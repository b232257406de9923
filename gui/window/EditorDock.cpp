#include "gui/window/EditorDock.h"

#include "gui/look/WidgetMakers.h"

#include <QAction>
#include <QSplitter>
#include <QVBoxLayout>

namespace umatscope {

EditorDock::EditorDock(KernelPanel* panel, TabDrawer* tabs)
    : QObject(tabs), m_panel(panel), m_tabs(tabs), m_action(new QAction("Kernel &editor beside the picture", this)) {
    m_absence->setAlignment(Qt::AlignCenter);
    makeColumn(m_page, 0)->addWidget(m_absence);
    m_page->layout()->addWidget(panel);
    makeColumn(m_column, 0);
    m_absence->hide();
    m_column->hide();
    tabs->addPage("Kernel", m_page);
    m_action->setCheckable(true);
    m_action->setShortcut(QKeySequence("Ctrl+E"));
    connect(m_action, &QAction::toggled, this, &EditorDock::place);
    connect(panel, &KernelPanel::moveWanted, m_action, &QAction::toggle);
}

void EditorDock::reveal() {
    if (!m_action->isChecked())
        m_tabs->open("Kernel");
}

void EditorDock::place(bool isBeside) {
    (isBeside ? m_column : m_page)->layout()->addWidget(m_panel);
    m_panel->setTall(isBeside);
    m_absence->setVisible(isBeside);
    m_column->setVisible(isBeside);
    if (auto* splitter = qobject_cast<QSplitter*>(m_column->parentWidget()))
        splitter->setSizes({580, 420});
    if (!isBeside || m_tabs->openTitle() == "Kernel")
        m_tabs->open(isBeside ? "" : "Kernel");
    if (m_panel->isVisible())
        m_panel->setFocus();
}

} // namespace umatscope
