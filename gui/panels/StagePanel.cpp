#include "gui/panels/StagePanel.h"

#include "gui/support/Format.h"
#include "gui/widgets/ReportFacts.h"

#include <QBoxLayout>

namespace umatscope {

StagePanel::StagePanel(Workbench& workbench) : m_workbench(workbench) {
    setAccessibleName("Large figures");
    (new QHBoxLayout(this))->setContentsMargins(20, 8, 20, 12);
    layout()->setSpacing(24);
    m_verdict = addFigure("large verdict", 5);
    m_total = addFigure("large total", 3);
    m_rate = addFigure("large rate", 4);
    m_counts = addFigure("large counts", 3);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &StagePanel::refresh);
    hide();
}

StagePanel::Figure StagePanel::addFigure(const QString& name, int stretch) {
    const Figure figure{new Label, Label::quiet()};
    figure.value->setObjectName(name);
    figure.value->setFont(scaledFont(font(), 3.1, true));
    figure.caption->setFont(scaledFont(font(), 1.4));
    auto* column = new QVBoxLayout;
    column->setSpacing(0);
    for (Label* label : {figure.value, figure.caption}) {
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        column->addWidget(label);
    }
    static_cast<QHBoxLayout*>(layout())->addLayout(column, stretch);
    return figure;
}

void StagePanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void StagePanel::refresh() {
    const Report& report = m_workbench.report();
    if (!isVisible() || report.steps.empty())
        return;
    const auto set = [](const Figure& figure, const QString& value, const QString& caption) {
        figure.value->setText(value);
        figure.caption->setText(caption);
    };
    const bool failed = m_workbench.runs().isStale();
    set(m_verdict, failed ? "FAILED" : verdictOf(report), failed ? "" : reasonOf(report));
    m_verdict.value->setTone(failed ? Tone::Failed : toneOf(report));
    set(m_total, durationText(report.trace.ms), "for the whole run");
    set(m_rate, throughputText(report.gigabytesPerSecond()), qs(report.device.name));
    set(m_counts, QString("%1 : %2").arg(report.counts.memoryHits + report.counts.diskHits).arg(report.counts.compiles),
        "hits : compiles");
}

} // namespace umatscope
