#include "gui/history/RunPanel.h"

#include "gui/call/LastMiss.h"
#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/history/HistoryChart.h"
#include "gui/look/WidgetMakers.h"

namespace umatscope {
namespace {

/// The same step in the run before the latest, or null.
const Step* earlierRunOf(const Step& step, std::size_t place, const History& history) {
    const History::Entries& runs = history.entries();
    if (runs.size() < 2)
        return nullptr;
    const std::vector<StepReport>& steps = runs[runs.size() - 2]->report.steps;
    return place < steps.size() && steps[place].step.operation == step.operation ? &steps[place].step : nullptr;
}

} // namespace

RunPanel::RunPanel(Workbench& workbench, const History& history) : m_workbench(workbench), m_history(history) {
    m_verdict->setObjectName("verdict");
    m_verdict->setToolTip("Where the program came from: memory first, then disk, and only then the compiler.");
    m_total->setToolTip("The time of the whole run. Its parts stand under Time.");
    for (Label* large : {m_verdict, m_total})
        large->setFont(fontOf(TypeSize::Verdict, true));
    m_reason->setObjectName("reason");
    m_reason->setQuiet(true);
    m_reason->setAlignment(Qt::AlignTop);
    m_reason->setMinimumHeight(2 * fontMetrics().lineSpacing() + 2);
    m_counts->setToolTip("The look-ups of the chain's kernels since the window opened. Click to see the cache, which "
                         "also lists the helper kernels that count and draw.");
    m_kernel->setAccessibleName("Kernel of the step");
    m_kernel->setToolTip("The step has several kernels. The helpers that count and draw are among them.");
    m_kernel->setFont(codeFont(TypeSize::Small));
    m_kernel->setFixedSize(130, 20);
    m_kernel->hide();
    auto* bars = new HistoryChart(history, HistoryChart::Form::Strip);
    bars->setFixedHeight(30);
    auto* lastMiss = new LastMiss("Last miss", history, LastMiss::Form::OneRow);
    lastMiss->setFont(fontOf(TypeSize::Small));

    QVBoxLayout* column = makeColumn(this, 0);
    QHBoxLayout* top = makeRow({m_verdict, m_total});
    top->setStretch(1, 1);
    column->addLayout(top);
    column->addSpacing(3);
    for (QWidget* part : QList<QWidget*>{m_reason, bars, m_counts, lastMiss})
        column->addWidget(part);
    column->addWidget(m_steps);
    addSection(column, "Time", {}, {m_timeBar});

    connect(bars, &HistoryChart::selected, this, &RunPanel::historyWanted);
    connect(m_counts, &FactButton::pressed, this, &RunPanel::cacheWanted);
    connect(m_kernel, &QComboBox::textActivated, this, [this](const QString& name) {
        m_pickedKernel = name;
        showCall();
    });
    connect(&workbench, &Workbench::selectionChanged, this, [this] {
        m_pickedKernel.clear();
        showOutcome();
    });
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &RunPanel::showOutcome);
    m_counts->setFacts(cacheFacts({}));
}

void RunPanel::showWaiting() {
    const Runs& runs = m_workbench.runs();
    m_verdict->setText(runs.isStale() ? "Failed" : "Waiting");
    m_verdict->setTone(runs.isStale() ? std::optional(Tone::Failed) : std::nullopt);
    m_total->clear();
    m_reason->setText(m_workbench.awaitsRun()   ? "A capture runs only when you press Ctrl+Enter."
                      : !runs.outcome().empty() ? "The figures below are those of the last good run."
                      : runs.isStale()          ? "This image has no result yet."
                                                : "This image's first run is under way.");
    if (m_workbench.awaitsRun() || (runs.isStale() && runs.outcome().empty())) {
        m_steps->hide();
        m_timeBar->setParts({});
    }
}

void RunPanel::showOutcome() {
    if (m_workbench.runs().isStale() || m_workbench.runs().outcome().empty()) {
        showWaiting();
        return;
    }
    const Report& report = m_workbench.report();
    m_total->setText(durationText(report.trace.ms));
    m_counts->setFacts(cacheFacts(report.counts));
    m_timeBar->setParts(timeParts(report));
    showVerdict();
    showCall();
}

/// A compile or a disk hit speaks for the run, whichever step had it. Otherwise the selected step does.
void RunPanel::showVerdict() {
    const Report& report = m_workbench.report();
    const StepReport* selected = m_workbench.selectedReport();
    const KernelRun* run = report.headline();
    m_reason->setAccessibleDescription(reasonOf(report));
    m_verdict->setText(verdictOf(report));
    m_verdict->setTone(toneOf(report));
    if (run == nullptr) {
        m_reason->setText("Plain C++ ran, and no OpenCL kernel.");
        return;
    }
    if (const auto helper = std::ranges::find_if(report.trace.events,
                                                 [](const Event& event) {
                                                     return event.purpose == Purpose::Helper &&
                                                            event.lookup() != nullptr &&
                                                            event.origin == Origin::Compiled;
                                                 });
        run->lookup.origin == Origin::Memory && helper != report.trace.events.end()) {
        m_reason->setText("The time went into compiling the helper kernel " + qs(helper->lookup()->kernel) + '.');
        return;
    }
    if (run->lookup.origin == Origin::Memory && selected != nullptr && !selected->kept && !selected->kernels.empty())
        run = &selected->kernels.front();
    const StepReport& done = *std::ranges::find_if(report.steps, [run](const StepReport& each) {
        return std::ranges::any_of(each.kernels, [run](const KernelRun& other) { return &other == run; });
    });
    const QString explanation =
        explanationOf(run->lookup, done.step, earlierRunOf(done.step, &done - report.steps.data(), m_history));
    m_reason->setText(&done == selected ? explanation : cardTitleOf(done.step, done.title) + ": " + explanation);
}

void RunPanel::showCall() {
    const Report& report = m_workbench.report();
    const std::vector<ListedKernel> kernels = kernelsOfStep(report, m_workbench.selectedReport());
    const std::optional<std::size_t> entry = m_workbench.selected();
    m_steps->setVisible(!kernels.empty() && (!entry || m_workbench.chain().row[*entry].isOn));
    if (kernels.empty())
        return;
    QStringList names;
    for (const ListedKernel& kernel : kernels) {
        const QString name = qs(kernel.run.launch.kernel);
        names << (names.contains(name) ? name + ' ' + QString::number(names.size() + 1) : name);
    }
    if (std::exchange(m_kernelNames, names) != names) {
        m_kernel->clear();
        m_kernel->addItems(names);
        m_kernel->setVisible(names.size() > 1);
    }
    const std::size_t index = names.contains(m_pickedKernel) ? names.indexOf(m_pickedKernel) : mainKernelOf(kernels);
    m_kernel->setCurrentIndex(static_cast<int>(index));
    const ListedKernel& shown = kernels[index];
    Lookup lookup = shown.run.lookup;
    if (shown.kept)
        lookup.changedOptions.clear();
    m_steps->display(lookup, shown.run.launch.arguments, sizeFacts(shown.run.launch));
}

void RunPanel::showPaintTime(double ms) {
    m_timeBar->setToolTip("These parts add up to the run's time. The kernel's time is that of all steps that ran, by "
                          "the device's clock.\n"
                          "The helpers are the kernels that count the histogram and draw the picture. The host's work "
                          "in between is \"other\".\n"
                          "After the run, painting the picture took " +
                          durationText(ms) + '.');
}

} // namespace umatscope
