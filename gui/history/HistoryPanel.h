#pragma once

#include "gui/core/Workbench.h"
#include "gui/core/history/History.h"
#include "gui/history/HistoryChart.h"
#include "gui/look/Label.h"

class QPlainTextEdit;

namespace umatscope {

/// The History sheet: the chart, the selected run's report, the totals and the exports.
class HistoryPanel : public QWidget {
    Q_OBJECT

public:
    HistoryPanel(Workbench& workbench, History& history);

    /// With null, the report follows the latest run.
    void select(const std::shared_ptr<const HistoryEntry>& entry) { m_chart->select(entry); }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void exportAs(const QString& name, DataFile kind, QByteArray (*encode)(const History&));

    Workbench& m_workbench;
    History& m_history;
    HistoryChart* m_chart;
    QPlainTextEdit* m_report;
    Label* m_totals = new Label;
    std::shared_ptr<const HistoryEntry> m_selected;
};

} // namespace umatscope
