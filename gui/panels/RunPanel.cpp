#include "gui/panels/RunPanel.h"

#include "gui/support/Format.h"
#include "gui/widgets/ReportFacts.h"

#include <QBoxLayout>

namespace umatscope {
namespace {

void addSection(QVBoxLayout* layout, const QString& title, const QString& help, const QList<QWidget*>& parts) {
    layout->addSpacing(7);
    for (QWidget* part : QList<QWidget*>{Label::heading(title)} + parts) {
        part->setToolTip(asRichText(help));
        layout->addWidget(part);
    }
}

QVBoxLayout* tightColumn(QWidget* owner) {
    auto* layout = new QVBoxLayout(owner);
    layout->setContentsMargins({});
    layout->setSpacing(1);
    return layout;
}

} // namespace

RunPanel::RunPanel(Workbench& workbench) : m_workbench(workbench), m_steps(makeSteps()) {
    m_verdict->setObjectName("verdict");
    m_verdict->setFont(scaledFont(font(), 1.6, true));
    m_verdict->setToolTip("Where the program came from: memory first, then disk, and only then the compiler.");
    m_reason->setObjectName("reason");
    m_hiddenCompile->setTone(Tone::Compiled);
    m_hiddenCompile->setFont(scaledFont(font(), 0.88));
    m_hiddenCompile->hide();

    auto* layout = tightColumn(this);
    layout->addWidget(m_verdict);
    layout->addWidget(m_reason);
    layout->addWidget(m_edited);
    layout->addWidget(m_steps);
    addSection(layout, "Times",
               "build: the look-up in the cache, or the compile\nlaunch: the host's clock from enqueue to finish\n"
               "kernel: the device's own clock\nstore: writing a new program to disk\n"
               "rate: bytes read and written, over the kernel's time",
               {m_times});
    addSection(layout, "Cache", "The threshold's look-ups since the window opened.", {m_counts});
    addSection(layout, "Helper kernels",
               "The histogram goes through the same cache, once for each image, and is counted apart.", {m_helpers});
    layout->addSpacing(4);
    layout->addWidget(m_hiddenCompile);
    connect(&workbench, &Workbench::outcomeChanged, this, &RunPanel::showOutcome);
    connect(&workbench, &Workbench::compared, this,
            [this] { m_edited->setFacts(editedFacts(m_workbench.outcome().report)); });
}

QWidget* RunPanel::makeSteps() {
    m_options->setFont(codeFont());
    m_options->setNamesProminent();
    m_key->setFont(scaledFont(codeFont(), 0.88));
    auto* steps = new QWidget;
    auto* layout = tightColumn(steps);
    addSection(layout, "1  Compile",
               "The source, these options and the device make the key. Only a key that is new compiles.",
               {m_options, m_key});
    addSection(layout, "2  Arguments", "They are set for each run and are no part of the key. cols counts vectors.",
               {m_arguments});
    addSection(layout, "3  Run", "One work-item handles one vector in each of STRIDE_SIZE rows.", {m_launch});
    return steps;
}

void RunPanel::showOutcome() {
    const Report& report = m_workbench.outcome().report;
    if (m_workbench.isStale() || m_workbench.outcome().picture.empty()) {
        m_verdict->setText(m_workbench.isStale() ? "FAILED" : "WAITING");
        m_verdict->setTone(m_workbench.isStale() ? std::optional(Tone::Failed) : std::nullopt);
        m_reason->setText(m_workbench.isStale() ? "the figures are the last good run's" : "for this image's first run");
        return;
    }
    m_verdict->setText(verdictOf(report));
    m_verdict->setTone(toneOf(report));
    m_reason->setText(reasonOf(report));
    if (!m_workbench.isComparing())
        m_edited->setFacts(editedFacts(report));
    m_steps->setVisible(report.kernel.has_value());
    m_hiddenCompile->setVisible(report.kernel && report.kernel->launch.hidCompile);
    if (const auto& run = report.kernel) {
        m_options->setFacts(optionFacts(run->lookup));
        m_key->setFacts({{"key", qs(run->lookup.key)}});
        m_arguments->setFacts(argumentFacts(*run));
        m_launch->setFacts(launchFacts(report, run->launch));
    }
    m_counts->setFacts({{"memory hits", QString::number(report.counts.memoryHits), Tone::Memory},
                        {"disk hits", QString::number(report.counts.diskHits), Tone::Disk},
                        {"compiles", QString::number(report.counts.compiles), Tone::Compiled}});
    m_helpers->setFacts(helperFacts(report));
    showTimes();
}

void RunPanel::showPaintTime(double ms) {
    m_paintMs = ms;
    showTimes();
}

void RunPanel::showTimes() {
    if (!m_workbench.outcome().picture.empty())
        m_times->setFacts(timeFacts(m_workbench.outcome().report, m_paintMs));
}

} // namespace umatscope
