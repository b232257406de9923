#include "gui/image/controls/SelectionPanel.h"

#include "engine/recipe/OperationTable.h"
#include "gui/image/controls/BoundsPanel.h"
#include "gui/image/controls/SplitsPanel.h"
#include "gui/image/controls/UserKernelPanel.h"
#include "gui/look/WidgetMakers.h"

#include <QToolButton>

namespace umatscope {

SelectionPanel::SelectionPanel(Workbench& workbench, const std::map<std::string, QWidget*>& userKernelControls)
    : m_workbench(workbench), m_controls(userKernelControls),
      m_reset(makeButton("Reset", "Go back to the tuned settings, or else to the device's defaults.",
                         [this] { m_workbench.edit([](Recipe& recipe) { recipe.chain = recipe.chain.untuned(); }); })) {
    auto* more = new QWidget;
    QVBoxLayout* mainColumn = makeColumn(this, 6);
    QVBoxLayout* moreColumn = makeColumn(more, 6);
    auto* userKernel = new UserKernelPanel(workbench, Stage::Select, 0);
    connect(userKernel, &UserKernelControls::rebuilt, this, &SelectionPanel::rebuilt);
    mainColumn->addWidget(userKernel);
    for (const Parameter* parameter : selectionParameters()) {
        if (std::holds_alternative<Intervals>(parameter->domain))
            m_controls[parameter->name] = new BoundsPanel(workbench, *parameter);
        else if (std::holds_alternative<ChosenNumbers>(parameter->domain))
            m_controls[parameter->name] = new SplitsPanel(workbench, *parameter);
        else if (parameter->placement == Placement::None && !m_controls.contains(parameter->name))
            continue;
        if (!m_controls.contains(parameter->name)) {
            ParameterControl* control = makeControl(*parameter);
            connect(control, &ParameterControl::chosen, this,
                    [this, parameter](const Value& value) { m_workbench.set(parameter->name, value); });
            connect(control, &ParameterControl::refused, &workbench.messages(), &Messages::refuse);
            connect(control, &ParameterControl::left, this, &SelectionPanel::left);
            m_controls[parameter->name] = control;
        }
        (parameter->placement == Placement::More ? moreColumn : mainColumn)->addWidget(m_controls[parameter->name]);
    }

    m_asOpenCv = makeCheckBox("As OpenCV would", "Launch with unpadded rows, OpenCV's stride and vector width, and no "
                                                 "local size. An image of odd width then needs another program.");
    connect(m_asOpenCv, &QCheckBox::clicked, this,
            [this](bool isOn) { m_workbench.edit([&](Recipe& recipe) { recipe.asOpenCv = isOn; }); });
    moreColumn->addWidget(m_asOpenCv);
    m_source->setObjectName("launch source");
    QVBoxLayout* section = makeColumn(m_moreSection, 2);
    section->addLayout(makeRow({makeDisclosure(more), nullptr, m_source, m_reset}));
    section->addWidget(more);
    more->hide();
    mainColumn->addWidget(m_moreSection);

    connect(&workbench, &Workbench::recipeChanged, this, &SelectionPanel::refresh);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &SelectionPanel::refresh);
    refresh();
}

QWidget* SelectionPanel::makeDisclosure(QWidget* more) {
    QToolButton* disclosure = makeLink("▸ Launch settings", "Show or hide the vector width and the local size.");
    disclosure->setAccessibleName("Launch settings");
    connect(disclosure, &QToolButton::clicked, this, [disclosure, more] {
        more->setVisible(more->isHidden());
        disclosure->setText((more->isHidden() ? "▸ " : "▾ ") + disclosure->accessibleName());
    });
    return disclosure;
}

ParameterControl& SelectionPanel::control(std::string_view parameter) const {
    return *qobject_cast<ParameterControl*>(m_controls.at(std::string(parameter)));
}

void SelectionPanel::setMarks(const QString& parameter, const QList<int>& positions) {
    MarkedSlider* slider = control(parameter.toStdString()).slider();
    slider->setMarks(positions);
    slider->setToolTip(positions.isEmpty() ? "" : "A dot marks a value that is compiled already.");
}

void SelectionPanel::refresh() {
    const Chain& chain = m_workbench.chain();
    const Operation& selector = *chain.selector().operation;
    const StepInput stepInput = m_workbench.stepInput();
    const bool isBuiltIn = &selector == &thresholdOperation();
    const bool asOpenCv = isBuiltIn && m_workbench.recipe().asOpenCv;
    m_asOpenCv->setVisible(isBuiltIn);
    m_asOpenCv->setChecked(asOpenCv);
    for (const auto& [name, widget] : m_controls) {
        const Parameter* parameter = selector.find(name);
        const bool applies = parameter != nullptr && parameter->applies(chain.selector().values);
        widget->setHidden(!applies);
        widget->setEnabled(!applies || !asOpenCv || !parameter->isTunable);
        if (auto* control = qobject_cast<ParameterControl*>(widget); control != nullptr && applies)
            control->display(*parameter, m_workbench.shownValue(*parameter), stepInput);
    }
    const Step selection{&selector, chain.selector().withDefaults(stepInput)};
    control(key::maxval)
        .setIdleReason(isBuiltIn && selection.gives({stepInput.shape}).kind == DataKind::Image ? "unused by this type"
                                                                                               : "");
    const bool isUsers = chain != chain.untuned();
    m_moreSection->setHidden(std::ranges::count(selector.parameters, Placement::More, &Parameter::placement) == 0);
    m_source->setText(asOpenCv                                                               ? "OpenCV's"
                      : m_workbench.report().launchSource == LaunchSource::Tuned && !isUsers ? "tuned"
                                                                                             : "");
    m_reset->setVisible(isUsers && !asOpenCv);
}

} // namespace umatscope
