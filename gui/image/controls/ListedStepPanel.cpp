#include "gui/image/controls/ListedStepPanel.h"

#include "gui/core/Format.h"
#include "gui/image/controls/KeepPanel.h"
#include "gui/image/controls/UserKernelPanel.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"

namespace umatscope {

ListedStepPanel::ListedStepPanel(Workbench& workbench, std::size_t entry)
    : m_workbench(workbench), m_entry(entry), m_operation(workbench.chain().row.at(entry).operation),
      m_rowLength(workbench.chain().row.size()) {
    QVBoxLayout* column = makeColumn(this, spacing::gap);
    // A user's kernel has its parameters in the editor, and brings controls of its own.
    if (m_operation->takesSource()) {
        auto* userKernel =
            new UserKernelPanel(workbench, m_operation->stage, entry - workbench.chain().firstOf(m_operation->stage));
        connect(userKernel, &UserKernelControls::rebuilt, this, &ListedStepPanel::controlsChanged);
        column->addWidget(userKernel);
        userKernel->refresh();
        return;
    }
    if (KeepRule::of(workbench.chain().row[entry]))
        column->addWidget(m_keep = new KeepPanel(workbench, entry));
    for (const Parameter& parameter : m_operation->parameters) {
        if (parameter.placement == Placement::None)
            continue;
        ParameterControl* control = m_controls.emplace_back(&parameter, makeControl(parameter)).second;
        connect(control, &ParameterControl::chosen, this, [this, &parameter](const Value& value) {
            m_workbench.edit([&](Recipe& recipe) { recipe.chain.row.at(m_entry).values.set(parameter.name, value); });
        });
        connect(control, &ParameterControl::refused, &workbench.messages(), &Messages::refuse);
        column->addWidget(control);
    }
    Label* help = Label::paragraph(qs(m_operation->help));
    help->setQuiet(true);
    column->addWidget(help);
}

ListedStepPanel::~ListedStepPanel() {
    for (const auto& [parameter, control] : m_controls)
        control->blockSignals(true);
}

bool ListedStepPanel::isFor(std::size_t entry) const {
    const std::vector<Step>& row = m_workbench.chain().row;
    return entry == m_entry && row.size() == m_rowLength && row[entry].operation == m_operation;
}

void ListedStepPanel::refresh() {
    if (m_keep != nullptr)
        m_keep->refresh();
    const StepInput stepInput = m_workbench.document().source.stepInput();
    const Values values = m_workbench.chain().row.at(m_entry).withDefaults(stepInput);
    for (const auto& [parameter, control] : m_controls)
        control->display(*parameter, values[parameter->name], stepInput);
}

} // namespace umatscope
