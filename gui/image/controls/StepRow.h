#pragma once

#include "gui/core/Workbench.h"
#include "gui/look/ParameterControl.h"

class QCheckBox;
class QToolButton;

namespace umatscope {

class Label;

/// One entry of a list of steps: its switch, what its last run cost, its buttons and its controls.
class StepRow : public QWidget {
    Q_OBJECT

public:
    StepRow(Workbench& workbench, Stage stage, std::size_t entry);

    const Operation* operation() const { return m_operation; }
    void refresh();
    void focusSlider();
    /// Another step has its place now. The row does nothing more, and deletes itself.
    void retire();

signals:
    void controlsChanged();

private:
    QLayout* makeHeading();
    void editList(const std::function<void(std::vector<Step>&)>& change);
    void showCost();
    std::size_t entryInChain() const { return m_workbench.chain().firstOf(m_stage) + m_entry; }

    Workbench& m_workbench;
    Stage m_stage;
    /// Among the steps of that stage.
    std::size_t m_entry;
    const Operation* m_operation;
    bool m_isRetired = false;
    QCheckBox* m_switch = nullptr;
    Label* m_cost;
    QToolButton* m_alone = nullptr;
    QWidget* m_body = new QWidget;
    std::vector<std::pair<const Parameter*, ParameterControl*>> m_controls;
};

} // namespace umatscope
