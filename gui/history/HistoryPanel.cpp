#include "gui/history/HistoryPanel.h"

#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/history/HistoryExport.h"
#include "gui/look/WidgetMakers.h"

#include <QFileDialog>

namespace umatscope {

HistoryPanel::HistoryPanel(Workbench& workbench, History& history)
    : m_workbench(workbench), m_history(history), m_chart(new HistoryChart(history, HistoryChart::Form::Full)),
      m_report(makeTextPage("Selected run")) {
    m_totals->setObjectName("totals");
    m_totals->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_report->setFont(font());
    m_report->setTabStopDistance(fontMetrics().horizontalAdvance("      launch and driver's compile  "));
    auto* top = makeRow({m_totals,
                         makeButton("CSV…", "Export a table with one row for each run.",
                                    [this] { exportAs("umatscope-history.csv", DataFile::Table, historyCsv); }),
                         makeButton("Trace…", "Export a Chrome trace, which Perfetto opens.",
                                    [this] { exportAs("umatscope-trace.json", DataFile::Trace, historyTrace); }),
                         makeButton("Clear", "Forget the runs so far. The cache stays.", [this] {
                             select(nullptr);
                             m_history.clear();
                         })});
    top->setStretchFactor(m_totals, 1);
    auto* body = makeRow({m_chart, m_report});
    body->setStretch(0, 1);
    body->setStretch(1, 1);
    auto* layout = makePageLayout(this);
    layout->addLayout(top);
    layout->addLayout(body, 1);

    connect(&history, &History::changed, this, &HistoryPanel::refresh);
    connect(m_chart, &HistoryChart::selected, this, [this](const auto& entry) {
        m_selected = entry;
        refresh();
    });
}

void HistoryPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void HistoryPanel::refresh() {
    if (!isVisible())
        return;
    const CompileTotals& totals = m_history.totals();
    const auto time = [](double ms) { return ms == 0 ? "nothing" : (ms < 0 ? "-" : "") + durationText(std::abs(ms)); };
    m_totals->setText(countText(m_history.runs(), "run") + ". Compiling took " + time(totals.compilingMs) +
                      ", and hits saved " + time(totals.savedMs) + ".");
    m_totals->setToolTip(m_totals->text() + "\nCompiling includes the helpers and the tuner. "
                                            "A hit saves what its program's compile took, less the look-up.");
    const auto entry = m_selected || m_history.entries().empty() ? m_selected : m_history.entries().back();
    const QString text =
        !entry ? QString()
               : QString("Run %1 on ").arg(entry->number) + entry->input.image + '\n' +
                     (entry->failure ? "Failed: " + entry->failure->fullText() : reportText(entry->report));
    if (text != m_report->toPlainText())
        m_report->setPlainText(text);
}

void HistoryPanel::exportAs(const QString& name, DataFile kind, QByteArray (*encode)(const History&)) {
    const QString path =
        QFileDialog::getSaveFileName(this, "Export the history", m_workbench.besideImage(toPath(name)));
    if (path.isEmpty())
        return;
    try {
        m_workbench.filePlan().writesData(toPath(path), "the history", kind);
        saveAtomically(toPath(path), encode(m_history).toStdString());
        m_workbench.messages().confirm("Saved " + path);
    } catch (const Error& error) {
        m_workbench.messages().refuse(error.what());
    }
}

} // namespace umatscope
