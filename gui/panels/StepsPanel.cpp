#include "gui/panels/StepsPanel.h"

#include "engine/chain/OperationTable.h"
#include "gui/panels/OwnKernelPanel.h"
#include "gui/support/Format.h"
#include "gui/widgets/Label.h"
#include "gui/widgets/Parts.h"

#include <QMenu>
#include <QToolButton>

namespace umatscope {

namespace {

/// A user's kernel has its parameters in the Kernel tab, and brings controls of its own.
std::span<const Parameter> controlled(const Operation& operation) {
    return operation.hasHostVersion() ? operation.parameters : std::span<const Parameter>();
}

} // namespace

StepsPanel::StepsPanel(Workbench& workbench, Stage stage)
    : m_workbench(workbench), m_stage(stage), m_list(stage == Stage::Prepare ? &Chain::before : &Chain::after) {
    makeColumn(this, 6);
    connect(&workbench, &Workbench::recipeChanged, this, &StepsPanel::refresh);
    hide();
}

void StepsPanel::fill(QMenu* menu) {
    for (const Operation& operation : operations()) {
        if (operation.stage != m_stage || !operation.hasHostVersion())
            continue;
        menu->addAction(qs(operation.title), this, [this, &operation] {
            m_workbench.edit([&](Recipe& recipe) { (recipe.chain.*m_list).push_back({&operation}); });
            if (const auto& controls = m_rows.back().controls;
                !controls.empty() && controls.front()->slider() != nullptr)
                controls.front()->slider()->setFocus();
        });
    }
}

StepsPanel::Row StepsPanel::makeStepRow(std::size_t index) {
    Row row{(m_workbench.chain().*m_list)[index].operation, new QWidget};
    auto* title = Label::quiet(QString(m_stage == Stage::Prepare ? "Step %1: " : "After it, %1: ").arg(index + 1) +
                               qs(row.operation->title));
    title->setToolTip(asRichText(qs(row.operation->help)));
    auto* remove = new QToolButton;
    remove->setText("×");
    remove->setAutoRaise(true);
    remove->setFocusPolicy(Qt::TabFocus);
    remove->setAccessibleName("Remove " + title->text());
    remove->setToolTip("Remove this step");
    connect(remove, &QToolButton::clicked, this, [this, index] {
        m_workbench.edit([&](Recipe& recipe) {
            (recipe.chain.*m_list).erase((recipe.chain.*m_list).begin() + static_cast<std::ptrdiff_t>(index));
        });
    });

    QVBoxLayout* column = makeColumn(row.widget, 0);
    column->addLayout(makeRow({title, nullptr, remove}));
    if (!row.operation->hasHostVersion()) {
        auto* own = new OwnKernelPanel(m_workbench, m_stage, index);
        connect(own, &OwnControls::rebuilt, this, &StepsPanel::controlsChanged);
        column->addWidget(own);
    }
    for (const Parameter& parameter : controlled(*row.operation)) {
        ParameterControl* control = row.controls.emplace_back(makeControl(parameter));
        connect(control, &ParameterControl::chosen, this, [this, index, &parameter](const Value& value) {
            m_workbench.edit(
                [&](Recipe& recipe) { (recipe.chain.*m_list).at(index).values.set(parameter.name, value); });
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
    const std::vector<Step>& steps = m_workbench.chain().*m_list;
    if (!std::ranges::equal(steps, m_rows, {}, &Step::operation, &Row::operation)) {
        for (const Row& row : std::exchange(m_rows, {})) {
            // Hiding ends any typing, whose value would go to the step that now has this place.
            for (const ParameterControl* control : row.controls)
                disconnect(control, &ParameterControl::chosen, this, nullptr);
            qDeleteAll(row.widget->findChildren<OwnKernelPanel*>());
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
    const Subject subject = m_workbench.document().source.subject();
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const Values values = steps[index].withDefaults(subject);
        auto control = m_rows[index].controls.begin();
        for (const Parameter& parameter : controlled(*steps[index].operation))
            (*control++)->display(parameter, values[parameter.name], subject);
    }
}

} // namespace umatscope
