#include "gui/image/controls/StepsPanel.h"

#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"
#include "gui/image/controls/StepRow.h"
#include "gui/look/WidgetMakers.h"

#include <QFrame>
#include <QMenu>
#include <QVBoxLayout>

namespace umatscope {

StepsPanel::StepsPanel(Workbench& workbench, Stage stage)
    : m_workbench(workbench), m_stage(stage), m_title(new QToolButton), m_add(new QToolButton) {
    const bool prepares = stage == Stage::Prepare;
    auto* menu = new QMenu(this);
    fill(menu);
    m_title->setAccessibleName(prepares ? "Prepare" : "Clean");
    m_title->setToolTip(prepares ? "Steps that work on the image before the threshold."
                                 : "Steps that work on the mask after the threshold.");
    m_add->setText("+ Add");
    m_add->setAccessibleName(prepares ? "Add a step before the threshold" : "Add a step after the threshold");
    m_add->setToolTip(m_add->accessibleName());
    for (QToolButton* button : {m_title, m_add}) {
        button->setAutoRaise(true);
        button->setFocusPolicy(Qt::TabFocus);
        button->setFixedHeight(fontMetrics().height() + 4);
    }
    const auto offer = [this, menu] { menu->popup(m_add->mapToGlobal(m_add->rect().bottomLeft())); };
    connect(m_add, &QToolButton::clicked, this, offer);
    connect(m_title, &QToolButton::clicked, this, [this, offer] {
        m_isFolded = !m_isFolded && !m_rows.empty();
        refresh();
        if (m_rows.empty())
            offer();
    });
    auto* rule = new QFrame;
    rule->setFrameStyle(QFrame::HLine | static_cast<int>(QFrame::Sunken));
    QHBoxLayout* heading = makeRow({m_title, rule, m_add});
    heading->setStretchFactor(rule, 1);
    makeColumn(m_list, 2)->setContentsMargins(0, 0, 0, 4);
    makeColumn(this, 2)->addLayout(heading);
    layout()->addWidget(m_list);
    connect(&workbench, &Workbench::recipeChanged, this, &StepsPanel::refresh);
    refresh();
}

void StepsPanel::fill(QMenu* menu) {
    menu->setToolTipsVisible(true);
    for (const Operation& operation : operations()) {
        if (operation.stage == m_stage && operation.hasHostVersion())
            menu->addAction(qs(operation.title), this, [this, &operation] { add(operation); })
                ->setToolTip(qs(operation.help));
    }
}

void StepsPanel::add(const Operation& operation) {
    if (m_workbench.document().source.capture) {
        m_workbench.messages().refuse("A capture takes no steps before or after it.");
        return;
    }
    m_isFolded = false;
    m_workbench.edit([&](Recipe& recipe) { recipe.add({&operation}); });
    m_rows.back()->focusSlider();
}

void StepsPanel::rebuild() {
    for (StepRow* row : std::exchange(m_rows, {}))
        row->retire();
    while (m_rows.size() < m_workbench.chain().list(m_stage).size()) {
        StepRow* row = m_rows.emplace_back(new StepRow(m_workbench, m_stage, m_rows.size()));
        connect(row, &StepRow::controlsChanged, this, &StepsPanel::controlsChanged);
        m_list->layout()->addWidget(row);
        row->show();
    }
    emit rebuilt();
}

void StepsPanel::refresh() {
    const std::vector<Step> steps = m_workbench.chain().list(m_stage);
    if (!std::ranges::equal(steps, m_rows, {}, &Step::operation, &StepRow::operation))
        rebuild();
    for (StepRow* row : m_rows)
        row->refresh();
    const bool isOpen = !steps.empty() && !m_isFolded;
    m_list->setVisible(isOpen);
    m_title->setText((isOpen ? "▾ " : "▸ ") + m_title->accessibleName() +
                     (isOpen || steps.empty() ? "" : ", " + countText(steps.size(), "step")));
    if (parentWidget() != nullptr)
        setHidden(m_workbench.document().source.capture != nullptr);
}

} // namespace umatscope
