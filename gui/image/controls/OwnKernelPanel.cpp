#include "gui/image/controls/OwnKernelPanel.h"
#include "engine/own/OwnOperation.h"

namespace umatscope {

OwnKernelPanel::OwnKernelPanel(Workbench& workbench, Stage stage, std::size_t index)
    : m_workbench(workbench), m_stage(stage), m_index(index) {
    connect(this, &OwnControls::chosen, this, [this](const std::string& name, double value) {
        if (const std::optional<std::size_t> place = placeInChain())
            m_workbench.setOwn(*place, name, value);
    });
    connect(this, &OwnControls::refused, &workbench.messages(), &Messages::refuse);
    connect(&workbench, &Workbench::recipeChanged, this, &OwnKernelPanel::refresh);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &OwnKernelPanel::refresh);
}

std::optional<std::size_t> OwnKernelPanel::placeInChain() const {
    const Chain& chain = m_workbench.chain();
    return m_index < chain.list(m_stage).size() ? chain.placeOf(chain.firstOf(m_stage) + m_index) : std::nullopt;
}

void OwnKernelPanel::refresh() {
    const std::vector<Step> steps = m_workbench.chain().steps();
    const std::optional<std::size_t> place = placeInChain();
    if (!place || steps[*place].operation->hasHostVersion()) {
        display(m_latest = nullptr, {});
        return;
    }
    const std::vector<StepReport>& ran = m_workbench.report().steps;
    if (*place < ran.size() && ran[*place].step.operation == steps[*place].operation && ran[*place].own)
        m_latest = ran[*place].own;
    display(m_latest, steps[*place].values.find(key::set).value_or(NamedNumbers()));
}

} // namespace umatscope
