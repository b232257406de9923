#include "gui/program/SummaryPanel.h"

#include "gui/program/Findings.h"
#include "gui/program/WatchText.h"

#include <QHeaderView>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTreeWidget>

namespace umatscope {

SummaryPanel::SummaryPanel(const Watch& watch)
    : QSplitter(Qt::Vertical), m_watch(watch), m_table(makeTable("Summary", summaryHeadings())) {
    m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->setToolTip("Double-click a row to see its calls.");
    m_findings->setFont(font());
    addWidget(m_table);
    addWidget(m_findings);
    setChildrenCollapsible(false);
    setSizes({560, 440});
    connect(&watch, &Watch::changed, this, &SummaryPanel::refresh);
    connect(m_table, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
        QStringList words{item->text(0), item->text(1).replace("(transfers)", "load")};
        words.removeIf([](const QString& word) { return word == "-" || word.startsWith('('); });
        emit filterWanted(words.join(' '));
    });
}

void SummaryPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void SummaryPanel::refresh() {
    constexpr qsizetype mostRows = 1000;
    const Summary* summary = m_watch.summary();
    if (!isVisible() || summary == nullptr)
        return;
    QList<QStringList> rows;
    for (const Summary::Row& row : summary->rows()) {
        if (rows.size() < mostRows)
            rows << summaryCells(row);
    }
    fillRows(m_table, rows);
    if (summary->events() == 0 && (!m_watch.isComplete() || m_watch.isDamaged()))
        return;
    const auto hasLoadedLayer = m_watch.isLive() ? std::optional(m_watch.state().hasLoadedLayer) : std::nullopt;
    if (const QString text = findingsOf(*summary, hasLoadedLayer).join("\n\n"); text != m_findings->toPlainText()) {
        const int scroll = m_findings->verticalScrollBar()->value();
        m_findings->setPlainText(text);
        m_findings->verticalScrollBar()->setValue(scroll);
    }
}

} // namespace umatscope
