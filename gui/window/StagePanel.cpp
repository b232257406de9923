#include "gui/window/StagePanel.h"

#include "gui/call/LastMiss.h"
#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/look/WidgetMakers.h"
#include <QScreen>
#include <QVBoxLayout>

namespace umatscope {

StagePanel::StagePanel(Workbench& workbench, const History& history) : m_workbench(workbench) {
    setAccessibleName("Large figures");
    m_verdict->setObjectName("large verdict");
    m_reason->setAlignment(Qt::AlignTop);
    m_steps[0]->setNamesProminent();
    QVBoxLayout* column = makeColumn(this, 1);
    column->setContentsMargins(18, 8, 18, 4);
    for (QWidget* part : QList<QWidget*>{m_verdict, m_reason, new LastMiss("Large last miss", history)})
        column->addWidget(part);
    addSection(column, "1  Compile", {}, {m_steps[0]});
    addSection(column, "2  Arguments", {}, {m_steps[1]});
    addSection(column, "3  Run", {}, {m_steps[2]});
    addSection(column, "Time", {}, {m_time});
    column->addSpacing(6);
    column->addWidget(m_counts);
    column->addStretch();
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &StagePanel::refresh);
    hide();
}

void StagePanel::showEvent(QShowEvent* /*event*/) {
    scaleTo(screen()->size().height());
    refresh();
}

void StagePanel::scaleTo(int screenHeight) {
    const int letter = screenHeight / 45;
    const auto resize = [](QWidget* widget, QFont font, int pixels) {
        font.setPixelSize(pixels);
        widget->setFont(font);
    };
    for (QWidget* part : findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        resize(part, part == m_steps[0] ? codeFont() : part->font(),
               part->font().capitalization() == QFont::AllUppercase ? letter * 3 / 4 : letter);
    resize(m_verdict, fontOf(TypeSize::Title, true), letter * 5 / 2);
    m_reason->setFixedHeight(m_reason->fontMetrics().height());
    m_reason->setWordWrap(false);
    setFixedWidth(letter * 22);
}

void StagePanel::refresh() {
    const Report& report = m_workbench.report();
    if (!isVisible() || report.steps.empty())
        return;
    const bool failed = m_workbench.runs().isStale();
    m_verdict->setText(failed ? "Failed" : verdictOf(report));
    m_verdict->setTone(failed ? Tone::Failed : toneOf(report));
    m_reason->setText(m_reason->fontMetrics().elidedText(failed ? "" : reasonOf(report), Qt::ElideRight, width() - 36));

    // There is room for what the sliders change, and not for buffers and their strides.
    constexpr qsizetype mostOptions = 5;
    std::array<QList<Fact>, 3> steps;
    if (const KernelRun* run = report.headline()) {
        steps = {optionFacts(run->lookup), argumentFacts(run->launch), launchFacts(report, {.run = *run}).first(2)};
        if (steps[0].size() > mostOptions)
            std::ranges::stable_partition(steps[0], [](const Fact& option) { return option.tone.has_value(); });
    }
    m_steps[0]->setFacts(steps[0].mid(0, mostOptions));
    m_steps[1]->setFacts({mainArguments(steps[1])});
    m_steps[2]->setFacts(steps[2]);
    m_time->setParts(timeParts(report));
    m_counts->setFacts(cacheFacts(report.counts));
}

} // namespace umatscope
