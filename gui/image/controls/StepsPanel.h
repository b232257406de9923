#pragma once

#include "gui/core/Workbench.h"

#include <QWidget>

class QMenu;
class QToolButton;

namespace umatscope {

class StepRow;

/// The list of steps before the threshold, or after it. It is one line until it has a step, and can be folded again.
class StepsPanel : public QWidget {
    Q_OBJECT

public:
    StepsPanel(Workbench& workbench, Stage stage);

    /// Adds an item for each operation that can be such a step.
    void fill(QMenu* menu);

signals:
    /// The controls have been made anew.
    void rebuilt();
    void controlsChanged();

private:
    void add(const Operation& operation);
    void rebuild();
    void refresh();

    Workbench& m_workbench;
    Stage m_stage;
    QToolButton* m_title;
    QToolButton* m_add;
    QWidget* m_list = new QWidget;
    bool m_isFolded = false;
    std::vector<StepRow*> m_rows;
};

} // namespace umatscope
