#include "gui/image/controls/StepRow.h"

#include "gui/core/Format.h"
#include "gui/image/controls/OwnKernelPanel.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"

#include <QCheckBox>
#include <QVBoxLayout>

namespace umatscope {

StepRow::StepRow(Workbench& workbench, Stage stage, std::size_t entry)
    : m_workbench(workbench), m_stage(stage), m_entry(entry),
      m_operation(workbench.chain().list(stage).at(entry).operation), m_cost(Label::quiet()) {
    QVBoxLayout* column = makeColumn(this, 0);
    column->addLayout(makeHeading());
    column->addWidget(m_body);
    QVBoxLayout* body = makeColumn(m_body, 2);
    body->setContentsMargins(20, 0, 0, 0);
    // A user's kernel has its parameters in the Kernel tab, and brings controls of its own.
    if (!m_operation->hasHostVersion()) {
        auto* own = new OwnKernelPanel(workbench, stage, entry);
        connect(own, &OwnControls::rebuilt, this, &StepRow::controlsChanged);
        body->addWidget(own);
    }
    for (const Parameter& parameter : m_operation->parameters) {
        if (!m_operation->hasHostVersion() || parameter.placement == Placement::None)
            continue;
        ParameterControl* control = m_controls.emplace_back(&parameter, makeControl(parameter)).second;
        connect(control, &ParameterControl::chosen, this, [this, &parameter](const Value& value) {
            editList([&](std::vector<Step>& steps) { steps.at(m_entry).values.set(parameter.name, value); });
        });
        connect(control, &ParameterControl::refused, &workbench.messages(), &Messages::refuse);
        body->addWidget(control);
    }
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &StepRow::showCost);
}

QLayout* StepRow::makeHeading() {
    const QString title = qs(m_operation->title);
    const std::size_t entry = m_entry;
    m_switch = makeCheckBox(title, qs(m_operation->help) + " Clear the box to switch it off.");
    m_switch->setAccessibleName(title);
    connect(m_switch, &QCheckBox::clicked, this,
            [this, entry](bool isOn) { editList([&](std::vector<Step>& steps) { steps.at(entry).isOn = isOn; }); });
    m_cost->setObjectName("cost of " + title);
    m_cost->setFont(scaledFont(font(), 0.88));
    m_cost->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_cost->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_cost->setToolTip("What the step took in the last run. A kept one did not have to run again.");
    m_alone = makeSignButton("◉", "Look at " + title + " alone", [this] {
        m_workbench.showAlone(m_alone->isChecked() ? std::optional(entryInChain()) : std::nullopt);
    });
    m_alone->setCheckable(true);

    QHBoxLayout* row = makeRow({m_switch, m_cost, m_alone});
    const std::size_t entries = m_workbench.chain().list(m_stage).size();
    const auto addMove = [&](const QString& sign, const QString& direction, std::size_t other) {
        row->addWidget(makeSignButton(sign, "Move " + title + direction, [this, entry, other] {
            editList([&](std::vector<Step>& steps) { std::swap(steps.at(entry), steps.at(other)); });
        }));
    };
    // One button for each pair of neighbours is enough, and leaves room for the title.
    if (entry > 0)
        addMove("↑", " up", entry - 1);
    else if (entries > 1)
        addMove("↓", " down", 1);
    row->addWidget(makeSignButton("×", "Remove " + title, [this, entry] {
        editList([&](std::vector<Step>& steps) { steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(entry)); });
    }));
    row->setSpacing(0);
    row->setStretchFactor(m_cost, 1);
    return row;
}

void StepRow::editList(const std::function<void(std::vector<Step>&)>& change) {
    if (m_isRetired)
        return;
    m_workbench.edit([&](Recipe& recipe) {
        std::vector<Step> steps = recipe.chain.list(m_stage);
        change(steps);
        recipe.chain.remove(m_stage);
        for (const Step& step : steps)
            recipe.chain.add(step);
    });
}

void StepRow::retire() {
    // Hiding ends any typing, whose value would go to the step that now has this place.
    m_isRetired = true;
    qDeleteAll(findChildren<OwnKernelPanel*>());
    setAccessibleName({});
    for (QWidget* child : findChildren<QWidget*>())
        child->setAccessibleName({});
    hide();
    deleteLater();
}

void StepRow::focusSlider() {
    if (!m_controls.empty() && m_controls.front().second->slider() != nullptr)
        m_controls.front().second->slider()->setFocus();
}

void StepRow::refresh() {
    const Step& step = m_workbench.chain().row.at(entryInChain());
    const Subject subject = m_workbench.document().source.subject();
    const Values values = step.withDefaults(subject);
    m_switch->setChecked(step.isOn);
    m_alone->setEnabled(step.isOn);
    m_alone->setChecked(m_workbench.shownAlone() == entryInChain());
    m_body->setVisible(step.isOn);
    for (const auto& [parameter, control] : m_controls)
        control->display(*parameter, values[parameter->name], subject);
    if (!step.isOn)
        m_cost->clear();
}

void StepRow::showCost() {
    const std::optional<std::size_t> place = m_workbench.chain().placeOf(entryInChain());
    const std::vector<StepReport>& ran = m_workbench.report().steps;
    const bool hasRun =
        place && *place < ran.size() && ran[*place].step.operation == m_operation && !m_workbench.runs().isStale();
    m_cost->setText(!hasRun ? "" : ran[*place].kept ? "kept " : durationText(ran[*place].ms) + ' ');
}

} // namespace umatscope
