#include "gui/program/WatchedCachePanel.h"

#include "gui/core/Format.h"
#include "gui/core/text/WatchText.h"

#include <QHeaderView>
#include <QTabWidget>
#include <QTreeWidget>

#include <span>

namespace umatscope {
namespace {

constexpr int watchedOptionsColumn = 5;
/// The table is filled anew for each change. History has every build.
constexpr std::size_t mostRows = 2000;

} // namespace

WatchedCachePanel::WatchedCachePanel(Watch& watch)
    : m_watch(watch), m_table(makeTable("Programs", {"No.", "Kernel", "Origin", "Cost", "Hits", "Options"})) {
    for (int column = 0; column < watchedOptionsColumn; ++column)
        m_table->header()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
    m_source->setAccessibleName("Program source");
    m_source->setReadOnly(true);
    auto* details = new QTabWidget;
    details->setDocumentMode(true);
    details->addTab(m_source, "Source");
    details->addTab(m_log, "Build log");
    addWidget(m_table);
    addWidget(details);
    setSizes({560, 440});
    connect(&watch, &Watch::changed, this, &WatchedCachePanel::fillTable);
    connect(&watch, &Watch::selectionChanged, this, &WatchedCachePanel::followSelection);
    connect(m_table, &QTreeWidget::currentItemChanged, this, &WatchedCachePanel::showProgram);
    showProgram();
}

void WatchedCachePanel::showEvent(QShowEvent* /*event*/) {
    fillTable();
    followSelection();
}

void WatchedCachePanel::fillTable() {
    if (!isVisible() || m_watch.summary() == nullptr)
        return;
    const std::vector<Summary::Program>& programs = m_watch.summary()->programs();
    QList<QStringList> rows;
    for (const Summary::Program& program : std::span(programs).first(std::min(programs.size(), mostRows))) {
        const Event& build = program.build;
        rows.append({QString::number(build.program), qs(program.named().facts->name),
                     build.hasFailed() ? "failed" : qs(name(build.origin)), durationText(program.ms()),
                     QString::number(std::max<std::uint64_t>(program.launches, 1) - 1),
                     shortened(qs(build.facts->options).simplified(), 400)});
    }
    fillRows(m_table, rows);
}

void WatchedCachePanel::followSelection() {
    if (!isVisible() || !m_watch.selected())
        return;
    const Summary& summary = *m_watch.summary();
    if (const Summary::Program* program = summary.programOf(m_watch.events()[*m_watch.selected()]))
        m_table->setCurrentItem(m_table->topLevelItem(static_cast<int>(program - summary.programs().data())));
}

void WatchedCachePanel::showProgram() {
    const int row = m_table->indexOfTopLevelItem(m_table->currentItem());
    m_source->setPlaceholderText("Select a program.");
    if (row < 0)
        return;
    const Summary::Program& program = m_watch.summary()->programs()[row];
    const EventDetails details = m_watch.detailsOf(program.build);
    m_source->setPlaceholderText(program.build.origin == Origin::Disk
                                     ? "The source was not recorded, since this program came from a disk cache. "
                                       "Run with an empty cache to see it."
                                     : "The source was not recorded.");
    m_source->setPlainText(qs(details.source));
    m_source->markProblems(parseBuildLog(details.log));
    m_log->setPlainText(details.log.empty() ? "The build log is empty." : qs(details.log));
    const std::optional<std::size_t> selected = m_watch.selected();
    if (!selected || m_watch.summary()->programOf(m_watch.events()[*selected]) != &program) {
        const std::deque<Event>& events = m_watch.events();
        m_watch.select(std::ranges::lower_bound(events, program.named().offset, {}, &Event::offset) - events.begin());
    }
}

} // namespace umatscope
