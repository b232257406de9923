#include "gui/panels/OwnKernelPanel.h"

namespace umatscope {

OwnKernelPanel::OwnKernelPanel(Workbench& workbench, Stage stage, std::size_t index)
    : m_workbench(workbench), m_stage(stage), m_index(index) {
    connect(this, &OwnControls::chosen, this,
            [this](const std::string& name, double value) { m_workbench.setOwn(placeInChain(), name, value); });
    connect(this, &OwnControls::refused, &workbench.messages(), &Messages::refuse);
    connect(&workbench, &Workbench::recipeChanged, this, &OwnKernelPanel::refresh);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &OwnKernelPanel::refresh);
}

std::size_t OwnKernelPanel::placeIn(const std::vector<Stage>& stages) const {
    const std::size_t place = (std::ranges::find(stages, m_stage) - stages.begin()) + m_index;
    return place < stages.size() && stages[place] == m_stage ? place : stages.size();
}

std::size_t OwnKernelPanel::placeInChain() const {
    std::vector<Stage> stages;
    for (const Step& step : m_workbench.chain().steps())
        stages.push_back(step.operation->stage);
    return placeIn(stages);
}

void OwnKernelPanel::refresh() {
    const std::vector<Step> steps = m_workbench.chain().steps();
    const std::size_t place = placeInChain();
    if (place == steps.size() || steps[place].operation->hasHostVersion()) {
        display(m_latest = nullptr, {});
        return;
    }
    const std::vector<StepReport>& ran = m_workbench.report().steps;
    std::vector<Stage> stages;
    std::ranges::transform(ran, std::back_inserter(stages),
                           [](const StepReport& done) { return done.step.operation->stage; });
    if (const std::size_t found = placeIn(stages); found < ran.size() && ran[found].own)
        m_latest = ran[found].own;
    display(m_latest, steps[place].values.find<NamedNumbers>("set").value_or(NamedNumbers()));
}

} // namespace umatscope
