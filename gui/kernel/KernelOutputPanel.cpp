#include "gui/kernel/KernelOutputPanel.h"

#include "engine/userkernel/UserKernelRun.h"
#include "gui/core/Format.h"
#include "gui/kernel/BufferPanel.h"
#include "gui/look/Theme.h"
#include "gui/look/WidgetMakers.h"

#include <QListWidget>
#include <QPlainTextEdit>

namespace umatscope {

KernelOutputPanel::KernelOutputPanel(Workbench& workbench, Debugger& debugger)
    : m_workbench(workbench), m_debugger(debugger), m_list(new QListWidget), m_printed(makeTextPage("Kernel output")),
      m_buffers(new BufferPanel) {
    m_list->setAccessibleName("Problems");
    m_list->setWordWrap(true);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setMinimumHeight(2 * fontMetrics().height() + 6);
    m_printed->setMinimumHeight(m_list->minimumHeight());
    m_printed->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_printed->setPlaceholderText("What the kernel's printf wrote in its latest run.");
    setDocumentMode(true);
    addTab(m_list, "Problems");
    addTab(m_printed, "printf");
    setTabVisible(addTab(m_buffers, "Buffers"), false);
    for (const auto signal : {&QListWidget::clicked, &QListWidget::activated})
        connect(m_list, signal, this, [this](const QModelIndex& index) {
            if (index.row() < std::ssize(m_problems))
                emit problemPicked(m_problems[index.row()]);
        });
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &KernelOutputPanel::showOutcome);
    connect(&workbench.runs(), &Runs::failed, this, [this](const Failure& failure) {
        if (m_workbench.chain().takesSource())
            showFailure(failure);
    });
    connect(&debugger, &Debugger::failed, this, &KernelOutputPanel::showFailure);
    connect(&debugger, &Debugger::lookChanged, this, &KernelOutputPanel::fillList);
    connect(&debugger, &Debugger::problemsChanged, this, [this] {
        fillList();
        if (m_debugger.search() == Debugger::Search::Checking || !m_debugger.checked().problems.empty())
            setCurrentWidget(m_list);
    });
}

void KernelOutputPanel::showOutcome() {
    if (m_workbench.runs().isStale())
        return;
    const Report& report = m_workbench.report();
    const StepReport* done = report.userKernel();
    std::vector<BuildProblem> problems = parseBuildLog(done != nullptr ? done->kernels.back().lookup.buildLog : "");
    if (const std::string unwritten = report.unwrittenText(); !unwritten.empty())
        problems.insert(problems.begin(),
                        {.message = "the kernel leaves " + unwritten +
                                    (report.comparesWithHost() ? ". Does it follow the vector width and the stride?"
                                                               : ". Does it write every channel, and the border?")});
    showPrinted(done != nullptr ? UserKernelRun::of(*done)->printed : "");
    showBuffers(done != nullptr ? done->buffers : nullptr);
    showProblems(problems);
}

void KernelOutputPanel::showFailure(const Failure& failure) {
    std::vector<BuildProblem> problems = parseBuildLog(failure.details.buildLog);
    if (std::ranges::none_of(problems, &BuildProblem::isError))
        problems.insert(problems.begin(), {.message = failure.fullText().toStdString()});
    showPrinted(failure.details.printed);
    showProblems(problems);
    setCurrentWidget(m_list);
}

void KernelOutputPanel::showPrinted(const std::string& printed) {
    // More would hold up a drag.
    constexpr std::size_t mostShown = 16 << 10;
    const QString text = printedText(printed, mostShown);
    if (text == m_printed->toPlainText())
        return;
    if (m_printed->document()->isEmpty() || text.isEmpty())
        setCurrentWidget(text.isEmpty() ? static_cast<QWidget*>(m_list) : m_printed);
    m_printed->setPlainText(text);
}

void KernelOutputPanel::showBuffers(const std::shared_ptr<const std::vector<ResultBuffer>>& buffers) {
    const bool isNew = buffers && !isTabVisible(indexOf(m_buffers));
    setTabVisible(indexOf(m_buffers), buffers != nullptr);
    if (buffers)
        m_buffers->display(buffers);
    if (isNew) {
        setCurrentWidget(m_buffers);
        emit roomWanted();
    }
}

void KernelOutputPanel::showProblems(const std::vector<BuildProblem>& problems) {
    m_ofRun = problems;
    fillList();
}

QStringList KernelOutputPanel::remarks(bool hasProblems) const {
    QStringList texts;
    if (m_debugger.search() == Debugger::Search::Checking)
        texts << "Checking…";
    else if (m_debugger.search() == Debugger::Search::Checked)
        texts << sentence(qs(m_debugger.checked().verdict())) +
                     (m_debugger.checked().wrongItems ? " F4 goes to the next wrong pixel." : "");
    else if (m_debugger.search() == Debugger::Search::Outdated)
        texts << "The sliders or the image have changed since the last check. F6 checks again.";
    else if (m_ofRun.empty() && m_workbench.awaitsRun())
        texts << "Check (F6) looks for mistakes in this kernel.";
    else if (m_ofRun.empty())
        texts << (hasProblems ? "Check finds the lines."
                              : "No problems so far. Check looks at every work-item, and for more kinds of mistakes.");
    if (!hasProblems && m_debugger.checked().items > 0)
        texts << qs(CheckedKernel::scope());
    std::ranges::transform(m_debugger.checked().notices, std::back_inserter(texts), qs);
    std::ranges::transform(m_debugger.checked().leftOut, std::back_inserter(texts), qs);
    if (const FollowedItem* followed = m_debugger.followed()) {
        std::ranges::transform(followed->leftOut, std::back_inserter(texts), qs);
        texts.removeDuplicates();
        if (std::ranges::any_of(m_debugger.checked().problems, [](const KernelProblem& problem) {
                return problem.kind == KernelProblem::Kind::Uninitialised || problem.kind == KernelProblem::Kind::Race;
            }))
            texts << "Unset values and races differ from run to run, so the values beside the lines may not be the "
                     "picture's.";
    }
    return texts;
}

void KernelOutputPanel::fillList() {
    std::vector<BuildProblem> problems = m_ofRun;
    for (const KernelProblem& problem : m_debugger.checked().problems)
        problems.push_back({.line = problem.line, .column = 1, .message = describe(problem) + '.'});
    const QStringList texts = remarks(!problems.empty());
    if (problems == m_problems && texts == m_remarks)
        return;
    m_remarks = texts;
    if (std::exchange(m_problems, problems) != problems)
        emit problemsChanged(problems);
    setTabText(0, problems.empty() ? "Problems" : QString("Problems (%1)").arg(problems.size()));
    m_list->clear();
    for (const BuildProblem& problem : problems) {
        const QString place = problem.line > 0 ? QString(" in line %1").arg(problem.line) : "";
        auto* item =
            new QListWidgetItem((problem.isError ? "Error" : "Warning") + place + ": " + qs(problem.message), m_list);
        item->setForeground(colourOf(problem.isError ? Tone::Failed : Tone::Compiled, palette()));
    }
    for (const QString& text : texts)
        (new QListWidgetItem(text, m_list))->setFlags(Qt::ItemIsEnabled);
    if (m_list->count() > 2)
        emit roomWanted();
}

} // namespace umatscope
