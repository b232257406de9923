#include "gui/panels/StepsPanel.h"

#include "engine/chain/OperationTable.h"
#include "gui/support/Format.h"
#include "gui/widgets/Label.h"
#include "gui/widgets/Parts.h"

#include <QMenu>
#include <QToolButton>

namespace umatscope {

StepsPanel::StepsPanel(Workbench& workbench) : m_workbench(workbench) {
    makeColumn(this, 6);
    connect(&workbench, &Workbench::recipeChanged, this, &StepsPanel::refresh);
    hide();
}

void StepsPanel::fill(QMenu* menu) {
    for (const Operation& operation : operations()) {
        if (operation.stage != Stage::Prepare)
            continue;
        menu->addAction(qs(operation.title), this, [this, &operation] {
            m_workbench.edit([&](Recipe& recipe) { recipe.chain.before.push_back({&operation}); });
            if (const auto& controls = m_rows.back().controls;
                !controls.empty() && controls.front()->slider() != nullptr)
                controls.front()->slider()->setFocus();
        });
    }
}

StepsPanel::Row StepsPanel::makeStepRow(std::size_t index) {
    Row row{m_workbench.chain().before[index].operation, new QWidget};
    auto* title = Label::quiet(QString("Step %1: ").arg(index + 1) + qs(row.operation->title));
    title->setToolTip(asRichText(qs(row.operation->help)));
    auto* remove = new QToolButton;
    remove->setText("×");
    remove->setAutoRaise(true);
    remove->setFocusPolicy(Qt::TabFocus);
    remove->setAccessibleName("Remove " + title->text());
    remove->setToolTip("Remove this step");
    connect(remove, &QToolButton::clicked, this, [this, index] {
        m_workbench.edit([&](Recipe& recipe) {
            recipe.chain.before.erase(recipe.chain.before.begin() + static_cast<std::ptrdiff_t>(index));
        });
    });

    QVBoxLayout* column = makeColumn(row.widget, 0);
    column->addLayout(makeRow({title, nullptr, remove}));
    for (const Parameter& parameter : row.operation->parameters) {
        ParameterControl* control = row.controls.emplace_back(makeControl(parameter));
        connect(control, &ParameterControl::chosen, this, [this, index, &parameter](const Value& value) {
            m_workbench.edit([&](Recipe& recipe) { recipe.chain.before.at(index).values.set(parameter.name, value); });
        });
        connect(control, &ParameterControl::refused, &m_workbench.messages(), &Messages::refuse);
        column->addWidget(control);
    }
    auto* rule = new QFrame;
    rule->setFrameStyle(QFrame::HLine | static_cast<int>(QFrame::Sunken));
    column->addWidget(rule);
    return row;
}

void StepsPanel::refresh() {
    const std::vector<Step>& steps = m_workbench.chain().before;
    if (!std::ranges::equal(steps, m_rows, {}, &Step::operation, &Row::operation)) {
        for (const Row& row : std::exchange(m_rows, {})) {
            // Hiding ends any typing, whose value would go to the step that now has this place.
            for (const ParameterControl* control : row.controls)
                disconnect(control, &ParameterControl::chosen, this, nullptr);
            row.widget->hide();
            row.widget->deleteLater();
        }
        for (std::size_t index = 0; index < steps.size(); ++index) {
            layout()->addWidget(m_rows.emplace_back(makeStepRow(index)).widget);
            m_rows.back().widget->show();
        }
        setHidden(steps.empty());
        emit rebuilt();
    }
    const Subject subject = m_workbench.subject();
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const Values values = steps[index].withDefaults(subject);
        auto control = m_rows[index].controls.begin();
        for (const Parameter& parameter : steps[index].operation->parameters)
            (*control++)->display(parameter, values[parameter.name], subject);
    }
}

} // namespace umatscope
