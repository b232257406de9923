#include "gui/image/controls/UserKernelControls.h"

#include "gui/core/Format.h"
#include "gui/look/WidgetMakers.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace umatscope {
namespace {

/// What a control cannot change once it has been made.
std::vector<std::tuple<std::string, std::string, Role, bool>> layoutOf(const std::shared_ptr<const StepDetails>& run) {
    std::vector<std::tuple<std::string, std::string, Role, bool>> layout;
    for (std::size_t i = 0; run && i < run->parameters.size(); ++i) {
        const Parameter& parameter = run->parameters[i];
        layout.emplace_back(parameter.name, parameter.help, parameter.role,
                            std::get<Numbers>(parameter.domain).among.empty());
    }
    for (const std::string& source : run ? run->imageSources() : std::vector<std::string>())
        layout.emplace_back(source, "", Role::Host, false);
    return layout;
}

} // namespace

UserKernelControls::UserKernelControls() {
    makeColumn(this, 6);
    hide();
}

void UserKernelControls::rebuild() {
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
        connect(control, &ParameterControl::refused, this, &UserKernelControls::refused);
        layout()->addWidget(control);
        control->show();
    }
    for (const auto& [name, button] : std::exchange(m_sources, {}))
        button->deleteLater();
    for (const std::string& name : m_run ? m_run->imageSources() : std::vector<std::string>()) {

        m_sources[name] = makeButton({}, "The image for this further source of the kernel.",
                                     [this, name] { emit imageWanted(name); });
        m_sources[name]->setAccessibleName("Source " + qs(name));
        m_sources[name]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        layout()->addWidget(m_sources[name]);
    }
    setHidden(m_controls.empty() && m_sources.empty());
    emit rebuilt();
}

void UserKernelControls::display(const std::shared_ptr<const StepDetails>& run, const Values& step) {
    const NamedNumbers given = step.find(key::set).value_or(NamedNumbers());
    const NamedImages images = step.find(key::input).value_or(NamedImages());
    const std::shared_ptr<const StepDetails> earlier = std::exchange(m_run, run);
    if (layoutOf(earlier) != layoutOf(run))
        rebuild();
    for (const auto& [name, button] : m_sources)
        button->setText(qs(name) + (images.contains(name)
                                        ? ": " + pathText(images.at(name).path.filename()).replace('&', "&&")
                                        : ": choose an image…"));
    for (std::size_t i = 0; i < m_controls.size(); ++i) {
        const Parameter& parameter = run->parameters[i];
        const auto value = given.find(parameter.name);
        const bool isGiven = value != given.end() && accepts(parameter.domain, value->second);
        m_controls[i]->display(parameter, isGiven ? value->second : run->values.at(parameter.name), {});
    }
}

} // namespace umatscope
