#pragma once

#include "gui/image/controls/ListedStepPanel.h"
#include "gui/look/FactList.h"
#include "gui/look/Label.h"

#include <QVBoxLayout>

namespace umatscope {

/// The left side: the title and the controls of the selected card, and of no other.
class StepControls : public QWidget {
    Q_OBJECT

public:
    /// The controls of the cards that every chain has or can have once.
    struct Pages {
        QWidget* source;
        QWidget* selector;
        QWidget* objects;
        /// It stands beside the selector's title.
        QWidget* method;
    };

    /// `toggle` switches the selected step on or off, and `remove` removes it.
    StepControls(Workbench& workbench, const Pages& pages, QAction* toggle, QAction* remove);

signals:
    /// Other controls show.
    void turned();
    /// A user's kernel has brought other controls.
    void controlsChanged();

private:
    void refresh();

    Workbench& m_workbench;
    Pages m_pages;
    Label* m_title = Label::figures();
    QVBoxLayout* m_column;
    std::unique_ptr<ListedStepPanel> m_listed;
    const QWidget* m_shown = nullptr;
    FactList* m_comparison = new FactList("Edited kernel");
};

} // namespace umatscope
