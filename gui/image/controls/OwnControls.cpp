#include "gui/image/controls/OwnControls.h"

#include "engine/own/OwnRun.h"
#include "gui/look/WidgetMakers.h"

#include <QVBoxLayout>

namespace umatscope {
namespace {

/// What a control cannot change once it has been made.
std::vector<std::tuple<std::string, std::string, Role, bool>> layoutOf(const std::shared_ptr<const OwnRun>& run) {
    std::vector<std::tuple<std::string, std::string, Role, bool>> layout;
    for (std::size_t i = 0; run && i < run->parameters.size(); ++i) {
        const Parameter& parameter = run->parameters[i];
        layout.emplace_back(parameter.name, parameter.help, parameter.role,
                            std::get<Numbers>(parameter.domain).among.empty());
    }
    return layout;
}

} // namespace

OwnControls::OwnControls() {
    makeColumn(this, 6);
    hide();
}

void OwnControls::rebuild() {
    for (ParameterControl* control : std::exchange(m_controls, {})) {
        control->blockSignals(true);
        control->hide();
        delete control;
    }
    for (std::size_t i = 0; m_run && i < m_run->parameters.size(); ++i) {
        ParameterControl* control = m_controls.emplace_back(makeControl(m_run->parameters[i]));
        connect(control, &ParameterControl::chosen, this, [this, name = m_run->parameters[i].name](const Value& value) {
            emit chosen(name, std::get<double>(value));
        });
        connect(control, &ParameterControl::refused, this, &OwnControls::refused);
        layout()->addWidget(control);
        control->show();
    }
    setHidden(m_controls.empty());
    emit rebuilt();
}

void OwnControls::display(const std::shared_ptr<const OwnRun>& run, const NamedNumbers& given) {
    const std::shared_ptr<const OwnRun> earlier = std::exchange(m_run, run);
    if (layoutOf(earlier) != layoutOf(run))
        rebuild();
    for (std::size_t i = 0; i < m_controls.size(); ++i) {
        const Parameter& parameter = run->parameters[i];
        const auto value = given.find(parameter.name);
        const bool isGiven = value != given.end() && accepts(parameter.domain, value->second);
        m_controls[i]->display(parameter, isGiven ? value->second : run->values.at(parameter.name), {});
    }
}

} // namespace umatscope
