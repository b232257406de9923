#include "gui/window/StagePanel.h"

#include "gui/call/LastMiss.h"
#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/history/HistoryChart.h"
#include "gui/look/WidgetMakers.h"
#include <QScreen>
#include <QVBoxLayout>

namespace umatscope {

StagePanel::StagePanel(Workbench& workbench, const History& history)
    : m_workbench(workbench), m_bars(new HistoryChart(history, HistoryChart::Form::Strip)) {
    m_total->setObjectName("large total");
    m_bars->setAccessibleName("Large history strip");
    for (QWidget* shownOnly : QList<QWidget*>{m_bars, m_counts}) {
        shownOnly->setFocusPolicy(Qt::NoFocus);
        shownOnly->setAttribute(Qt::WA_TransparentForMouseEvents);
    }
    setAccessibleName("Large figures");
    m_verdict->setObjectName("large verdict");
    m_reason->setAlignment(Qt::AlignTop);
    m_steps[0]->setNamesProminent();
    QVBoxLayout* column = makeColumn(this, 1);
    column->setContentsMargins(18, 8, 18, 4);
    QHBoxLayout* top = makeRow({m_verdict, m_total});
    top->setStretch(1, 1);
    column->addLayout(top);
    for (QWidget* part :
         QList<QWidget*>{m_reason, m_bars, m_counts, new LastMiss("Large last miss", history, LastMiss::Form::OneRow)})
        column->addWidget(part);
    addSection(column, "1  Compile", {}, {m_steps[0]});
    addSection(column, "2  Arguments", {}, {m_steps[1]});
    addSection(column, "3  Run", {}, {m_steps[2]});
    addSection(column, "Time", {}, {m_time});
    column->addStretch();
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &StagePanel::refresh);
    hide();
}

void StagePanel::showEvent(QShowEvent* /*event*/) {
    scaleTo(screen()->size().height());
    refresh();
}

void StagePanel::scaleTo(int screenHeight) {
    const int letter = (screenHeight - 100) / 44;
    const auto resize = [](QWidget* widget, QFont font, int pixels) {
        font.setPixelSize(pixels);
        widget->setFont(font);
    };
    for (QWidget* part : findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        resize(part, part == m_steps[0] ? codeFont() : part->font(),
               part->font().capitalization() == QFont::AllUppercase ? letter * 3 / 4 : letter);
    for (Label* large : {m_verdict, m_total})
        resize(large, fontOf(TypeSize::Title, true), letter * 9 / 5);
    m_reason->setMinimumHeight(2 * m_reason->fontMetrics().lineSpacing());
    m_bars->setFixedHeight(2 * letter);
    setFixedWidth(letter * 21 + 36);
}

void StagePanel::refresh() {
    const Report& report = m_workbench.report();
    if (!isVisible() || report.steps.empty())
        return;
    const bool failed = m_workbench.runs().isStale();
    m_verdict->setText(failed ? "Failed" : verdictOf(report));
    m_verdict->setTone(failed ? Tone::Failed : toneOf(report));
    m_total->setText(failed ? "" : durationText(report.trace.ms));
    m_reason->setText(failed ? "" : shortened(reasonOf(report), 80));

    // There is room for what the sliders change, and not for buffers and their strides.
    constexpr qsizetype mostOptions = 5;
    std::array<QList<Fact>, 3> steps;
    if (const std::vector kernels = kernelsOfStep(report, m_workbench.selectedReport()); !kernels.empty()) {
        const auto& [lookup, launch] = kernels[mainKernelOf(kernels)].run;
        steps = {optionFacts(lookup), {mainArguments(launch.arguments)}, sizeFacts(launch)};
        if (steps[0].size() > mostOptions)
            std::ranges::stable_partition(steps[0], [](const Fact& option) { return option.tone.has_value(); });
    }
    m_steps[0]->setFacts(steps[0].mid(0, mostOptions));
    m_steps[1]->setFacts(steps[1]);
    m_steps[2]->setFacts(steps[2]);
    m_time->setParts(timeParts(report));
    m_counts->setFacts(cacheFacts(report.counts));
}

} // namespace umatscope
