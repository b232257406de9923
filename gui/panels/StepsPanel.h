#pragma once

#include "gui/model/Workbench.h"
#include "gui/widgets/ParameterControl.h"

class QMenu;

namespace umatscope {

/// The steps before the threshold, or those after it, each with its controls. It takes no room while there are none.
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
    struct Row {
        const Operation* operation;
        QWidget* widget;
        std::vector<ParameterControl*> controls;
    };

    Row makeStepRow(std::size_t index);
    void refresh();

    Workbench& m_workbench;
    Stage m_stage;
    std::vector<Step> Chain::*m_list;
    std::vector<Row> m_rows;
};

} // namespace umatscope
