#include "gui/program/calls/CallHistoryPanel.h"

#include "gui/program/calls/Timeline.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace umatscope {
namespace {

class TonedCells : public QStyledItemDelegate {
public:
    TonedCells(const CallList& calls, QObject* parent) : QStyledItemDelegate(parent), m_calls(calls) {}

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        if (const std::optional<Tone> tone = toneOf(m_calls.eventAt(index.row())))
            option->palette.setColor(QPalette::Text, colourOf(*tone, option->palette));
    }

private:
    const CallList& m_calls;
};

} // namespace

CallHistoryPanel::CallHistoryPanel(Watch& watch, CallList& calls) : m_watch(watch), m_calls(calls) {
    setAccessibleName("Calls");
    setModel(&calls);
    setItemDelegateForColumn(CallList::Source, new TonedCells(calls, this));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setAlternatingRowColors(true);
    setShowGrid(false);
    setFrameShape(NoFrame);
    setWordWrap(false);
    setTabKeyNavigation(false);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setStretchLastSection(true);
    int column = 0;
    for (const char* widest : {"000.0000 s", "cv::adaptiveThreshold", "download", "gaussianBlur3x3_8UC", "compiled*",
                               "000.0 ms", "000.0 ms", "0000000"})
        setColumnWidth(column++, fontMetrics().horizontalAdvance(widest) + 12);

    connect(&calls, &CallList::rowsInserted, this, [this] {
        if (m_watch.isLive() && !m_watch.selected() && verticalScrollBar()->value() == verticalScrollBar()->maximum())
            QMetaObject::invokeMethod(this, &QTableView::scrollToBottom, Qt::QueuedConnection);
    });
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& chosen) {
        if (!chosen.isEmpty())
            m_watch.select(m_calls.rows()[chosen.first().top()]);
    });
    connect(&watch, &Watch::selectionChanged, this, &CallHistoryPanel::showSelection);
    connect(&calls, &CallList::modelReset, this, &CallHistoryPanel::showSelection);
}

void CallHistoryPanel::showSelection() {
    const std::vector<std::uint32_t>& rows = m_calls.rows();
    const auto row = m_watch.selected() ? std::ranges::lower_bound(rows, *m_watch.selected()) : rows.end();
    if (row == rows.end() || *row != *m_watch.selected()) {
        clearSelection();
        if (m_watch.isLive() && !m_watch.state().hasEnded)
            scrollToBottom();
        return;
    }
    const QModelIndex index = m_calls.index(static_cast<int>(row - rows.begin()), 0);
    setCurrentIndex(index);
    scrollTo(index);
}

} // namespace umatscope
