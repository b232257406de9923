#include "gui/image/controls/UserKernelPanel.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"

#include <QFileDialog>

namespace umatscope {

UserKernelPanel::UserKernelPanel(Workbench& workbench, Stage stage, std::size_t index)
    : m_workbench(workbench), m_stage(stage), m_index(index) {
    connect(this, &UserKernelControls::chosen, this, [this](const std::string& name, double value) {
        if (const std::optional<std::size_t> place = placeInChain())
            m_workbench.setKernelValue(*place, name, value);
    });
    connect(this, &UserKernelControls::imageWanted, this, [this](const std::string& name) {
        if (const QString path =
                QFileDialog::getOpenFileName(this, "An image for " + qs(name), m_workbench.besideImage());
            !path.isEmpty())
            setSource(name, toPath(path));
    });
    connect(this, &UserKernelControls::refused, &workbench.messages(), &Messages::refuse);
    connect(&workbench, &Workbench::recipeChanged, this, &UserKernelPanel::refresh);
    connect(&workbench, &Workbench::documentChanged, this, &UserKernelPanel::refresh);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &UserKernelPanel::refresh);
}

void UserKernelPanel::setSource(const std::string& name, const Path& path) {
    const std::optional<std::size_t> place = placeInChain();
    if (!place)
        return;
    Recipe wanted = m_workbench.recipe();
    Values& values = wanted.chain.row.at(wanted.chain.entryOf(*place)).values;
    NamedImages images = values.find(key::input).value_or(NamedImages());
    images[name] = {path};
    values.set(key::input, images);
    try {
        wanted.readInputs(openImage);
        m_workbench.edit([&](Recipe& recipe) { recipe = wanted; });
    } catch (const Error& error) {
        m_workbench.messages().refuse(error.what());
    }
}

std::optional<std::size_t> UserKernelPanel::placeInChain() const {
    const Chain& chain = m_workbench.chain();
    return m_index < chain.list(m_stage).size() ? chain.placeOf(chain.firstOf(m_stage) + m_index) : std::nullopt;
}

void UserKernelPanel::refresh() {
    const std::vector<Step> steps = m_workbench.chain().steps();
    const std::optional<std::size_t> place = placeInChain();
    if (!place || steps[*place].operation->hasHostVersion() || m_workbench.awaitsRun()) {
        display(m_latest = nullptr, {});
        return;
    }
    const std::vector<StepReport>& ran = m_workbench.report().steps;
    if (*place < ran.size() && ran[*place].step.operation == steps[*place].operation && ran[*place].details)
        m_latest = ran[*place].details;
    display(m_latest, steps[*place].values);
}

} // namespace umatscope
