#pragma once

#include "engine/userkernel/binding/Corrections.h"
#include "gui/kernel/PassBar.h"

class QGridLayout;
class QScrollArea;

namespace umatscope {

/// The table under the picture that says what each argument of the edited kernel gets, and what its range is. A choice
/// there writes its `umat:` line into the text, and runs that.
class ArgumentsPanel : public QWidget {
public:
    ArgumentsPanel(Workbench& workbench, KernelDocument& document, Debugger& debugger);

private:
    void followOutcome();
    /// A kernel that has failed has no report, so the engine is asked how it is bound.
    void followFailure(const Failure& failure);
    void display(std::optional<KernelPlan> plan);
    void rebuild();
    QWidget* makeValue(std::size_t row);
    void offerChoices(std::size_t row, QWidget* button);
    void askForLine(const ArgumentRow& row);
    void correct(const std::vector<std::string>& lines);

    Workbench& m_workbench;
    KernelDocument& m_document;
    PassBar* m_passes;
    QScrollArea* m_table;
    std::optional<KernelPlan> m_plan;
    std::vector<ArgumentRow> m_rows;
    /// One for each row.
    std::vector<QAbstractButton*> m_values;
};

} // namespace umatscope
