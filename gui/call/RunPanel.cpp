#include "gui/call/RunPanel.h"

#include "gui/call/LastMiss.h"
#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/look/WidgetMakers.h"

#include <QBoxLayout>

namespace umatscope {

RunPanel::RunPanel(Workbench& workbench, const History& history)
    : m_workbench(workbench), m_history(history), m_steps(makeSteps()) {
    m_verdict->setObjectName("verdict");
    m_verdict->setFont(scaledFont(font(), 1.6, true));
    m_verdict->setToolTip("Where the program came from: memory first, then disk, and only then the compiler.");
    m_reason->setObjectName("reason");
    m_hiddenCompile->setTone(Tone::Compiled);
    m_hiddenCompile->setFont(scaledFont(font(), 0.88));
    m_hiddenCompile->hide();

    auto* layout = makeColumn(this, 1);
    layout->addWidget(m_verdict);
    layout->addWidget(m_reason);
    auto* lastMiss = new LastMiss("Last miss", history);
    lastMiss->setFont(scaledFont(font(), 0.88));
    layout->addWidget(lastMiss);
    layout->addWidget(m_edited);
    layout->addWidget(m_steps);
    addSection(layout, "Where the time went",
               "Over all the kernels above.\nbuild: the look-ups in the cache, or the compiles\nlaunch: the host's "
               "clock from enqueue to finish, with a * if the driver compiled again in it\n"
               "other: the host's work in between\non the device: the part of launch that its own clock counted, and "
               "the threshold's rate\n"
               "paint: showing the frame, afterwards",
               {m_timeBar, m_times});
    addSection(layout, "Cache",
               "Since the window opened. The first three count the look-ups of the threshold and the steps before it. "
               "Programs are stored in the background, and PoCL compiles each once more to give its binary.",
               {m_counts});
    // It comes and goes, so it stands last, where it moves no figure.
    layout->addSpacing(4);
    layout->addWidget(m_hiddenCompile);
    connect(m_kernelList, &PickList::picked, this, [this](int row) {
        const std::size_t group = m_kernels.at(row).group;
        const auto placeInGroup = row - (std::ranges::find(m_kernels, group, &ListedKernel::group) - m_kernels.begin());
        m_openGroup = group;
        m_kernels = foldedKernels(m_workbench.report().kernels(), group);
        m_kernelList->setFacts(kernelFacts(m_kernels));
        m_pickedRow = static_cast<int>(std::ranges::find(m_kernels, group, &ListedKernel::group) - m_kernels.begin() +
                                       placeInGroup);
        m_pickedJob = m_kernels.at(m_pickedRow).job;
        showKernel();
    });
    connect(&workbench.worker(), &EngineWorker::traced, this, &RunPanel::showCache);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &RunPanel::showOutcome);
    connect(&workbench.runs(), &Runs::incomparable, this, [this] { m_edited->setFacts({}); });
    connect(&workbench.runs(), &Runs::compared, this,
            [this] { m_edited->setFacts(editedFacts(m_workbench.report())); });
}

QWidget* RunPanel::makeSteps() {
    auto* steps = new QWidget;
    auto* layout = makeColumn(steps, 1);
    layout->addSpacing(5);
    layout->addWidget(m_kernelList);
    m_kernelList->setToolTip(asRichText("The kernels behind this picture, each with its look-up and launch together. "
                                        "A * marks a launch in which the driver compiled again. "
                                        "Click one to see its three steps."));
    layout->addWidget(m_threeSteps);
    return steps;
}

void RunPanel::showOutcome() {
    const Report& report = m_workbench.report();
    if (m_workbench.runs().isStale() || m_workbench.runs().outcome().empty()) {
        m_verdict->setText(m_workbench.runs().isStale() ? "FAILED" : "WAITING");
        m_verdict->setTone(m_workbench.runs().isStale() ? std::optional(Tone::Failed) : std::nullopt);
        m_reason->setText(m_workbench.awaitsRun()                 ? "for Ctrl+Enter. A capture runs only when asked"
                          : !m_workbench.runs().outcome().empty() ? "the figures are the last good run's"
                          : m_workbench.runs().isStale()          ? "this image has no result yet"
                                                                  : "for this image's first run");
        if (m_workbench.awaitsRun() || (m_workbench.runs().isStale() && m_workbench.runs().outcome().empty())) {
            m_edited->setFacts({});
            m_steps->hide();
            m_times->setFacts({});
            m_timeBar->setParts({});
        }
        return;
    }
    m_verdict->setText(verdictOf(report));
    m_verdict->setTone(toneOf(report));
    m_reason->setText(reasonOf(report));
    if (!m_workbench.runs().isComparing())
        m_edited->setFacts(editedFacts(report));
    m_kernels = foldedKernels(report.kernels(), m_openGroup);
    m_kernelList->setFacts(kernelFacts(m_kernels));
    m_steps->setVisible(!m_kernels.empty());
    m_hiddenCompile->setVisible(std::ranges::any_of(
        m_kernels, [](const ListedKernel& kernel) { return !kernel.kept && kernel.run.launch.hidCompile; }));
    showKernel();
    showCache();
    showTimes();
    m_timeBar->setParts(timeParts(report));
}

void RunPanel::showKernel() {
    const Report& report = m_workbench.report();
    const KernelRun* headline = report.headline();
    if (headline == nullptr)
        return;
    if (m_pickedRow >= std::ssize(m_kernels) || m_kernels[m_pickedRow].job != m_pickedJob)
        m_pickedJob.clear();
    const auto isHeadline = [&](const ListedKernel& kernel) {
        return !kernel.kept && kernel.run.lookup.key == headline->lookup.key;
    };
    const auto kernel =
        m_pickedJob.empty() ? std::ranges::find_if(m_kernels, isHeadline) : m_kernels.begin() + m_pickedRow;
    m_kernelList->setCurrent(static_cast<int>(kernel - m_kernels.begin()));
    m_threeSteps->display(kernel->run.lookup, {{"key", qs(kernel->run.lookup.key)}}, argumentFacts(kernel->run.launch),
                          launchFacts(report, *kernel));
}

void RunPanel::showCache() {
    if (!m_workbench.runs().outcome().empty())
        m_counts->setFacts(cacheFacts(m_workbench.report().counts, m_history.sinceOpened()));
}

void RunPanel::showPaintTime(double ms) {
    m_paintMs = ms;
    showTimes();
}

void RunPanel::showTimes() {
    if (!m_workbench.runs().outcome().empty())
        m_times->setFacts(timeFacts(m_workbench.report(), m_paintMs));
}

} // namespace umatscope
