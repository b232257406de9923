#include "gui/cache/CachePanel.h"

#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/core/text/ProgramText.h"
#include "gui/look/Label.h"

#include <QHeaderView>
#include <QMenu>
#include <QProgressBar>
#include <QTabWidget>

namespace umatscope {
namespace {

constexpr int optionsColumn = 1;
constexpr int keyColumn = 2;

} // namespace

CachePanel::CachePanel(CacheControl& cache, QWidget* levels)
    : m_cache(cache), m_table(makeTable("Programs", programHeadings())), m_progress(new QProgressBar) {
    QHeaderView* header = m_table->header();
    header->setStretchLastSection(false);
    header->setSectionResizeMode(QHeaderView::ResizeToContents);
    header->setSectionResizeMode(optionsColumn, QHeaderView::Stretch);

    auto* details = new QTabWidget;
    details->setDocumentMode(true);
    details->tabBar()->setAccessibleName("Program details");
    details->addTab(m_table, "Programs");
    m_source->setPlaceholderText("Select one of the programs first.");
    for (const auto& [page, title] : {std::pair{m_source, "Source"}, {m_log, "Build log"}, {m_binary, "Binary"}}) {
        page->setLineWrapMode(QPlainTextEdit::NoWrap);
        details->addTab(page, title);
    }
    details->addTab(levels, "Levels");
    auto* layout = makePageLayout(this);
    layout->addLayout(makeToolbar());
    layout->addWidget(details, 1);

    m_refresh.setSingleShot(true);
    m_refresh.setInterval(200);
    connect(&m_refresh, &QTimer::timeout, &cache, &CacheControl::askForList);
    connect(&cache, &CacheControl::changed, this, [this] {
        if (isVisible() && !m_refresh.isActive())
            m_refresh.start();
    });
    connect(&cache, &CacheControl::listed, this, &CachePanel::fillTable);
    connect(&cache, &CacheControl::inspected, this, &CachePanel::showProgram);
    connect(&cache, &CacheControl::buildProgressed, this, &CachePanel::showBuilding);
    connect(m_table, &QTreeWidget::itemSelectionChanged, this, &CachePanel::showSelection);
    connect(m_table, &QTreeWidget::activated, details, [this, details] { details->setCurrentWidget(m_source); });
    showBuilding(0, 0);
    showSelection();
}

QLayout* CachePanel::makeToolbar() {
    auto* memory =
        makeCheckBox("Memory", "Look in memory first. Switched off, every run loads or compiles its program.", true);
    auto* disk = makeCheckBox("Disk", "Keep programs on disk for the next start.", true);
    auto* driver = makeCheckBox("Driver's cache",
                                "Switched off, each compile gets a fresh define, so the driver really compiles.", true);
    for (const QCheckBox* box : {memory, disk, driver})
        connect(box, &QCheckBox::toggled, this, [=, this] {
            m_cache.setPolicy({memory->isChecked(), disk->isChecked(), driver->isChecked()});
        });
    auto* clear = new QPushButton("Clear");
    clear->setAccessibleName("Clear the cache");
    clear->setToolTip("Removes UMatScope's own programs. Other files stay.");
    clear->setMenu(new QMenu(clear));
    clear->menu()->addAction("Clear &memory", this, [this] { m_cache.clearMemory(); });
    clear->menu()->addAction("Clear &disk", this, [this] { m_cache.clearDisk(); });
    m_evict = clear->menu()->addAction("Clear the &selected program", this, [this] { m_cache.evict(selectedKey()); });
    m_buildAhead = makeButton("", "Compile every position of the Type and Stride sliders, so that neither waits again.",
                              [this] { m_cache.isBuilding() ? m_cache.cancelBuilding() : m_cache.buildAhead(); });
    m_progress->setAccessibleName("Variants built");
    m_progress->setFormat("%v of %m");
    return makeRow({Label::quiet("Use"), memory, disk, driver, nullptr, m_progress, m_buildAhead, clear});
}

void CachePanel::showEvent(QShowEvent* /*event*/) {
    m_cache.askForList();
}

std::string CachePanel::selectedKey() const {
    const QList<QTreeWidgetItem*> selected = m_table->selectedItems();
    return selected.isEmpty() ? "" : selected.first()->toolTip(keyColumn).toStdString();
}

void CachePanel::fillTable(const std::vector<ProgramInfo>& programs) {
    const std::string selected = selectedKey();
    {
        const QSignalBlocker silence(m_table);
        m_table->clearSelection();
        QList<QStringList> rows;
        std::ranges::transform(programs, std::back_inserter(rows), programCells);
        for (qsizetype row = 0; const QString& options : tellingOptions(programs)) {
            if (!options.isEmpty())
                rows[row][optionsColumn] = options;
            ++row;
        }
        fillRows(m_table, rows);
        for (int row = 0; row < std::ssize(programs); ++row) {
            const ProgramInfo& info = programs[row];
            QTreeWidgetItem* item = m_table->topLevelItem(row);
            item->setToolTip(optionsColumn, asRichText(qs(info.program.key.options + "\n" + info.program.key.device)));
            // The key's first half is the source's hash, and its second that of the options and the device.
            item->setText(keyColumn, qs(info.key).left(4) + " + " + qs(info.key).mid(std::ssize(info.key) / 2, 4));
            item->setToolTip(keyColumn, qs(info.key));
            item->setSelected(info.key == selected);
        }
    }
    if (selectedKey() != selected)
        showSelection();
}

void CachePanel::showSelection() {
    const std::string key = selectedKey();
    m_evict->setEnabled(!key.empty());
    if (key.empty())
        showProgram({});
    else
        m_cache.askForProgram(key);
}

void CachePanel::showProgram(const StoredProgram& program) {
    m_source->setPlainText(qs(program.key.source));
    m_log->setPlainText(program.buildLog.empty() && !program.kernel.empty() ? "The build log is empty."
                                                                            : qs(program.buildLog));
    m_binary->setPlainText(binaryText(program.binary));
}

void CachePanel::showBuilding(int done, int total) {
    m_progress->setVisible(total > 0);
    m_progress->setRange(0, std::max(1, total));
    m_progress->setValue(done);
    m_buildAhead->setText(total > 0 ? "Cancel building" : "Build all variants");
}

} // namespace umatscope
