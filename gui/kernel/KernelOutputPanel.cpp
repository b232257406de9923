#include "gui/kernel/KernelOutputPanel.h"

#include "engine/own/OwnRun.h"
#include "gui/core/Format.h"
#include "gui/look/Theme.h"
#include "gui/look/WidgetMakers.h"

#include <QListWidget>
#include <QPlainTextEdit>

namespace umatscope {

KernelOutputPanel::KernelOutputPanel(Workbench& workbench)
    : m_workbench(workbench), m_list(new QListWidget), m_printed(makeTextPage("Kernel output")) {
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
    for (const auto signal : {&QListWidget::clicked, &QListWidget::activated})
        connect(m_list, signal, this,
                [this](const QModelIndex& index) { emit problemPicked(m_problems.value(index.row())); });
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &KernelOutputPanel::showOutcome);
    connect(&workbench.runs(), &Runs::failed, this, &KernelOutputPanel::showFailure);
}

void KernelOutputPanel::showOutcome() {
    if (m_workbench.runs().isStale())
        return;
    const Report& report = m_workbench.report();
    const StepReport* done = report.apart();
    QList<BuildProblem> problems =
        done != nullptr ? parseBuildLog(qs(done->kernels.back().lookup.buildLog)) : QList<BuildProblem>();
    if (const std::string unwritten = report.unwrittenText(); !unwritten.empty())
        problems.prepend(
            {.message = qs("the kernel leaves " + unwritten +
                           (report.comparesWithHost() ? ". Does it follow the vector width and the stride?"
                                                      : ". Does it write every channel, and the border?"))});
    showPrinted(done != nullptr ? done->own->printed : "");
    showProblems(problems);
}

void KernelOutputPanel::showFailure(const Failure& failure) {
    if (!m_workbench.chain().runsApart())
        return;
    QList<BuildProblem> problems = parseBuildLog(qs(failure.details.buildLog));
    if (std::ranges::none_of(problems, &BuildProblem::isError))
        problems.prepend({.message = failure.fullText()});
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

void KernelOutputPanel::showProblems(const QList<BuildProblem>& problems) {
    if (std::exchange(m_problems, problems) == problems && m_list->count() > 0)
        return;
    emit problemsChanged(problems);
    setTabText(0, problems.isEmpty() ? "Problems" : QString("Problems (%1)").arg(problems.size()));
    m_list->clear();
    for (const BuildProblem& problem : problems) {
        const QString place = problem.line > 0 ? QString(" in line %1").arg(problem.line) : "";
        auto* item =
            new QListWidgetItem((problem.isError ? "Error" : "Warning") + place + ": " + problem.message, m_list);
        item->setForeground(colourOf(problem.isError ? Tone::Failed : Tone::Compiled, palette()));
    }
    if (problems.isEmpty())
        (new QListWidgetItem("No problems.", m_list))->setFlags(Qt::ItemIsEnabled);
}

} // namespace umatscope
