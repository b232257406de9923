#include "gui/image/controls/StepControls.h"

#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/look/WidgetMakers.h"

#include <QAction>
#include <QCheckBox>
#include <QPushButton>

namespace umatscope {

StepControls::StepControls(Workbench& workbench, const Pages& pages, QAction* toggle, QAction* remove)
    : m_workbench(workbench), m_pages(pages), m_column(makeColumn(this, 8)) {
    m_title->setFont(fontOf(TypeSize::Title, true));
    m_title->setMinimumHeight(28);
    QCheckBox* isOn = makeCheckBox("On", "A step that is switched off keeps its place, and does not run (Ctrl+T).");
    QPushButton* removal =
        makeButton("Remove", "Take the step out of the chain (Delete).", [remove] { remove->trigger(); });
    connect(isOn, &QCheckBox::clicked, toggle, &QAction::trigger);
    const auto follow = [=] {
        isOn->setVisible(toggle->isEnabled());
        isOn->setChecked(toggle->isChecked());
        removal->setVisible(remove->isEnabled());
    };
    for (const QAction* action : {toggle, remove})
        connect(action, &QAction::changed, this, follow);

    QHBoxLayout* heading = makeRow({m_title, pages.method, isOn, removal});
    heading->setStretch(0, 1);
    m_column->addLayout(heading);
    for (QWidget* part : QList<QWidget*>{pages.source, pages.selector, pages.objects, m_comparison})
        m_column->addWidget(part);
    follow();

    Runs& runs = workbench.runs();
    const auto compare = [this] { m_comparison->setFacts(editedFacts(m_workbench.report())); };
    connect(&workbench, &Workbench::recipeChanged, this, &StepControls::refresh);
    connect(&workbench, &Workbench::selectionChanged, this, &StepControls::refresh);
    connect(&runs, &Runs::compared, this, compare);
    connect(&runs, &Runs::incomparable, this, [this] { m_comparison->setFacts({}); });
    connect(&runs, &Runs::outcomeChanged, this, [this, &runs, compare] {
        refresh();
        if (!runs.isComparing())
            compare();
    });
    refresh();
}

void StepControls::refresh() {
    const std::optional<std::size_t> entry = m_workbench.selected();
    const Step* step = entry ? &m_workbench.chain().row[*entry] : nullptr;
    const bool isListed = step != nullptr && step->operation->isListed();
    if (m_listed && (!isListed || !m_listed->isFor(*entry))) {
        m_listed.reset();
        m_shown = nullptr;
    }
    if (isListed && !m_listed) {
        m_listed = std::make_unique<ListedStepPanel>(m_workbench, *entry);
        connect(m_listed.get(), &ListedStepPanel::controlsChanged, this, &StepControls::controlsChanged);
        m_column->insertWidget(1, m_listed.get());
        m_listed->show();
    }
    if (isListed)
        m_listed->refresh();

    const StepReport* done = m_workbench.selectedReport();
    const QWidget* page = step == nullptr                           ? m_pages.source
                          : isListed                                ? m_listed.get()
                          : step->operation->stage == Stage::Select ? m_pages.selector
                                                                    : m_pages.objects;
    m_title->setText(step != nullptr                  ? cardTitleOf(*step, done != nullptr ? done->title : "")
                     : m_workbench.document().empty() ? "No image"
                                                      : qs(m_workbench.document().title()));
    m_pages.method->setHidden(page != m_pages.selector || m_workbench.document().source.capture);
    // A method's long name stands in for the title.
    if (!m_pages.method->isHidden() &&
        m_pages.method->sizeHint().width() + m_title->sizeHint().width() + spacing::gap > width() && isVisible())
        m_title->clear();
    if (std::exchange(m_shown, page) == page)
        return;
    for (QWidget* each : {m_pages.source, m_pages.selector, m_pages.objects})
        each->setHidden(each != page);
    emit turned();
}

} // namespace umatscope
