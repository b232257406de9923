#include "gui/window/StagePanel.h"

#include "gui/call/LastMiss.h"
#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/look/WidgetMakers.h"
#include "gui/window/DevicePicker.h"
#include <QScreen>
#include <QVBoxLayout>

namespace umatscope {

StagePanel::StagePanel(Workbench& workbench, const History& history) : m_workbench(workbench) {
    setAccessibleName("Large figures");
    auto* device = new DevicePicker(workbench);
    device->setAccessibleName("Large device");
    m_verdict->setObjectName("large verdict");
    m_reason->setAlignment(Qt::AlignTop);
    m_steps[0]->setNamesProminent();
    QVBoxLayout* column = makeColumn(this, 1);
    column->setContentsMargins(18, 8, 18, 4);
    for (QWidget* part : QList<QWidget*>{device, m_verdict, m_reason, new LastMiss("Large last miss", history)})
        column->addWidget(part);
    addSection(column, "1  Compile", {}, {m_steps[0]});
    addSection(column, "2  Arguments", {}, {m_steps[1]});
    addSection(column, "3  Run", {}, {m_steps[2]});
    addSection(column, "Where the time went", {}, {m_time});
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
    const int letter = screenHeight / 40;
    const auto resize = [](QWidget* widget, QFont font, int pixels) {
        font.setPixelSize(pixels);
        widget->setFont(font);
    };
    for (QWidget* part : findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        resize(part, part == m_steps[0] ? codeFont() : part->font(), letter);
    resize(m_verdict, scaledFont(font(), 1, true), letter * 5 / 2);
    m_reason->setFixedHeight(m_reason->fontMetrics().height());
    m_reason->setWordWrap(false);
    setFixedWidth(letter * 25);
}

void StagePanel::refresh() {
    const Report& report = m_workbench.report();
    if (!isVisible() || report.steps.empty())
        return;
    const bool failed = m_workbench.runs().isStale();
    m_verdict->setText(failed ? "FAILED" : verdictOf(report));
    m_verdict->setTone(failed ? Tone::Failed : toneOf(report));
    m_reason->setText(m_reason->fontMetrics().elidedText(failed ? "" : reasonOf(report), Qt::ElideRight, width() - 36));

    // There is room for what the sliders change, and not for buffers and their strides.
    constexpr qsizetype mostOptions = 5;
    constexpr qsizetype mostArguments = 2;
    std::array<QList<Fact>, 3> steps;
    if (const KernelRun* run = report.headline()) {
        steps = {optionFacts(run->lookup), argumentFacts(run->launch), launchFacts(report, {.run = *run}).first(2)};
        if (steps[0].size() > mostOptions)
            std::ranges::stable_partition(steps[0], [](const Fact& option) { return option.tone.has_value(); });
        steps[1].removeIf([](const Fact& argument) {
            return argument.name.startsWith("src") || argument.name.startsWith("dst") || argument.name == "rows" ||
                   argument.name == "cols";
        });
    }
    m_steps[0]->setFacts(steps[0].mid(0, mostOptions));
    m_steps[1]->setFacts(steps[1].mid(0, mostArguments));
    m_steps[2]->setFacts(steps[2]);
    m_time->setParts(timeParts(report));
    m_counts->setFacts(cacheFacts(report.counts, {}));
}

} // namespace umatscope
