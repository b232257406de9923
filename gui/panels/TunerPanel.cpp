#include "gui/panels/TunerPanel.h"

#include "gui/model/TuningText.h"
#include "gui/support/Format.h"

#include <QComboBox>
#include <QEvent>
#include <QHeaderView>
#include <QProgressBar>
#include <QSplitter>

namespace umatscope {

TunerPanel::TunerPanel(TuningControl& tuning)
    : m_tuning(tuning), m_fullGrid(makeCheckBox("Full grid", "Try every combination, which takes minutes on PoCL.")),
      m_tune(makeButton("Tune", "Find the fastest stride, vector width and local size for the open image.",
                        [this] {
                            m_tuning.isRunning()
                                ? m_tuning.cancel()
                                : m_tuning.start(m_fullGrid->isChecked() ? Search::FullGrid : Search::Quick);
                        })),
      m_progress(new QProgressBar), m_local(new QComboBox), m_table(makeTable("Candidates", candidateHeadings())) {
    m_progress->setAccessibleName("Tuning progress");
    m_progress->setFixedWidth(140);
    m_summary->setObjectName("tuning summary");
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_local->setAccessibleName("Local size in the heat map");
    m_local->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* top = makeRow({m_tune, m_fullGrid, m_progress, m_summary, m_local,
                         makeButton("Forget", "Remove the stored winner for this device and such an image.",
                                    [this] { m_tuning.forget(); })});
    top->setStretchFactor(m_summary, 1);
    auto* body = new QSplitter;
    body->addWidget(m_map);
    body->addWidget(m_table);
    body->setSizes({760, 500});
    auto* layout = makePageLayout(this);
    layout->addLayout(top);
    layout->addWidget(body, 1);
    layout->addWidget(Label::quiet(
        "Each cell: GB/s · share of the device's copy rate. Click one to apply it.    ★ winner    ◆ OpenCV's choice"));

    connect(&tuning, &TuningControl::changed, this, &TunerPanel::refresh);
    connect(m_local, &QComboBox::activated, this, &TunerPanel::refresh);
    connect(m_map, &HeatMap::picked, &tuning, &TuningControl::apply);
    for (const auto signal : {&QTreeWidget::clicked, &QTreeWidget::activated})
        connect(m_table, signal, this,
                [this](const QModelIndex& index) { m_tuning.apply(m_rows.at(index.row()).config); });
    refresh();
}

void TunerPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        QMetaObject::invokeMethod(this, &TunerPanel::refresh, Qt::QueuedConnection);
}

void TunerPanel::refresh() {
    const std::optional<TuningReport>& report = m_tuning.report();
    const bool running = m_tuning.isRunning();
    m_tune->setText(running ? "Cancel" : "Tune");
    m_fullGrid->setEnabled(!running);
    m_progress->setVisible(running);
    m_progress->setValue(report ? qRound(100 * report->sweep.progress()) : 0);
    if (report && (running || report->sweep.isDone()))
        m_summary->setText(tuningSummary(*report));
    else
        m_summary->setText(running  ? "Starting."
                           : report ? "Cancelled. Nothing was stored."
                                    : "Tuning works on the open image. Large images tell the most.");
    m_summary->setToolTip(asRichText(m_summary->text()));
    fillLocalSizes();
    const int local = m_local->currentIndex() - 1;
    m_map->fill(report, report && local >= 0 ? std::optional(report->sweep.grid().locals.at(local)) : std::nullopt);
    fillTable();
}

void TunerPanel::fillLocalSizes() {
    const std::optional<TuningReport>& report = m_tuning.report();
    const std::vector<WorkSize> sizes = report ? report->sweep.grid().locals : std::vector<WorkSize>();
    if (m_local->count() == std::ssize(sizes) + 1)
        return;
    m_local->clear();
    m_local->addItem("Best local size");
    for (const WorkSize& size : sizes)
        m_local->addItem("Local " + sizeText(size));
}

void TunerPanel::fillTable() {
    const std::optional<TuningReport>& report = m_tuning.report();
    m_rows = report ? fastestFirst(*report) : std::vector<Candidate>();
    m_table->clear();
    for (const Candidate& candidate : m_rows) {
        const QStringList cells = candidateCells(*report, candidate, {"★", "◆", " "});
        (new QTreeWidgetItem(m_table, cells))->setToolTip(static_cast<int>(cells.size()) - 1, asRichText(cells.last()));
    }
}

} // namespace umatscope
