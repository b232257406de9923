#pragma once

#include "gui/look/WidgetMakers.h"
#include "gui/program/Watch.h"

#include <QSplitter>

namespace umatscope {

/// What a watched program cost, by function and kernel, and the findings.
class SummaryPanel : public QSplitter {
    Q_OBJECT
public:
    explicit SummaryPanel(const Watch& watch);

signals:
    /// The user wants to see the calls of one row.
    void filterWanted(const QString& words);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    const Watch& m_watch;
    QTreeWidget* m_table;
    QPlainTextEdit* m_findings = makeTextPage("Findings");
};

} // namespace umatscope
