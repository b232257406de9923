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

/// Its own, and then the helpers. Where no step is selected, or it has no kernel, the selector stands in.
std::vector<ListedKernel> kernelsOfStep(const Report& report, const StepReport* step) {
    const std::size_t place =
        step != nullptr && !step->kernels.empty() ? step - report.steps.data() : report.selectorIndex();
    std::vector<ListedKernel> kernels = report.kernels();
    std::erase_if(kernels, [&](const ListedKernel& kernel) {
        return kernel.isHelper ? place != report.selectorIndex() : kernel.group != place;
    });
    return kernels;
}

} // namespace

RunPanel::RunPanel(Workbench& workbench, const History& history) : m_workbench(workbench), m_history(history) {
    m_verdict->setObjectName("verdict");
    m_verdict->setToolTip("Where the program came from: memory first, then disk, and only then the compiler.");
    m_total->setToolTip("The whole run.");
    for (Label* large : {m_verdict, m_total})
        large->setFont(fontOf(TypeSize::Verdict, true));
    m_reason->setObjectName("reason");
    m_reason->setQuiet(true);
    m_reason->setAlignment(Qt::AlignTop);
    m_reason->setFixedHeight(2 * fontMetrics().lineSpacing() + 2);
    m_counts->setToolTip("The look-ups of the chain's kernels since the window opened. Click to see the cache.");
    m_kernel->setAccessibleName("Kernel of the step");
    m_kernel->setToolTip("The step has several kernels. The helpers that count and draw are among them.");
    m_kernel->setFont(codeFont(TypeSize::Small));
    m_kernel->setFixedSize(130, 20);
    m_kernel->hide();
    m_paint->setObjectName("paint time");
    m_paint->setQuiet(true);
    m_paint->setFont(fontOf(TypeSize::Small));
    m_timeBar->setToolTip(
        "Over all kernels of the run. A launch lasts from enqueue to finish by the host's clock, and\n"
        "\"other\" is the host's work in between. History has the details.");
    auto* bars = new HistoryChart(history, HistoryChart::Form::Strip);
    bars->setFixedHeight(34);
    auto* lastMiss = new LastMiss("Last miss", history, LastMiss::Form::OneRow);
    lastMiss->setFont(fontOf(TypeSize::Small));

    QVBoxLayout* column = makeColumn(this, 0);
    const auto addPair = [&](QWidget* left, QWidget* right) {
        QHBoxLayout* row = makeRow({left, right});
        row->setStretch(1, 1);
        column->addLayout(row);
    };
    addPair(m_verdict, m_total);
    column->addSpacing(3);
    for (QWidget* part : QList<QWidget*>{m_reason, bars, m_counts, lastMiss})
        column->addWidget(part);
    column->addSpacing(spacing::gap);
    column->addWidget(m_steps);
    column->addSpacing(spacing::margin);
    addPair(Label::section("Time"), m_paint);
    column->addSpacing(4);
    column->addWidget(m_timeBar);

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
    const auto farthest = std::ranges::max_element(kernels, {}, [](const ListedKernel& kernel) {
        return std::pair(!kernel.isHelper, kernel.kept ? Origin::Memory : kernel.run.lookup.origin);
    });
    const qsizetype index = names.contains(m_pickedKernel) ? names.indexOf(m_pickedKernel) : farthest - kernels.begin();
    m_kernel->setCurrentIndex(static_cast<int>(index));
    const ListedKernel& shown = kernels[index];
    Lookup lookup = shown.run.lookup;
    if (shown.kept)
        lookup.changedOptions.clear();
    QList<Fact> launch = launchFacts(report, shown).first(2);
    m_steps->display(lookup, {keyFact(lookup)}, argumentFacts(shown.run.launch),
                     launch << Fact{shown.kept ? "on the device, earlier" : "on the device",
                                    durationText(shown.run.launch.kernelMs)});
}

void RunPanel::showPaintTime(double ms) {
    m_paint->setText("then " + durationText(ms) + " to paint");
}

} // namespace umatscope
