#include "gui/tune/TunerPanel.h"

#include "engine/userkernel/UserKernelRun.h"
#include "gui/core/Format.h"
#include "gui/core/text/TuningText.h"

#include <QComboBox>
#include <QEvent>
#include <QHeaderView>
#include <QProgressBar>
#include <QSplitter>

namespace umatscope {

TunerPanel::TunerPanel(TuningControl& tuning)
    : m_tuning(tuning),
      m_fullGrid(makeCheckBox("Full grid", "Try every combination of the settings. That takes minutes on PoCL.")),
      m_tune(makeButton("Start tuning",
                        "Find the fastest launch settings for the open image, or for your kernel its local size and "
                        "the defines that it declares for tuning.",
                        [this] {
                            m_tuning.isRunning()
                                ? m_tuning.cancel()
                                : m_tuning.start(m_fullGrid->isChecked() ? Search::FullGrid : Search::Quick);
                        })),
      m_progress(new QProgressBar), m_across(new QComboBox), m_down(new QComboBox), m_fixed(new QComboBox),
      m_table(makeTable("Candidates", {""})) {
    m_progress->setAccessibleName("Tuning progress");
    m_progress->setFixedWidth(140);
    m_summary->setObjectName("tuning summary");
    m_summary->setWordWrap(true);
    m_summary->setMinimumWidth(1);
    m_summary->setAlignment(Qt::AlignTop);
    m_summary->setMinimumHeight(2 * fontMetrics().lineSpacing() + 2);
    m_legend->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    Label* title = Label::heading("The fastest launch settings");
    title->setFont(fontOf(TypeSize::Title, true));
    for (const auto& [box, name] : {std::pair{m_across, "Across the heat map"},
                                    {m_down, "Down the heat map"},
                                    {m_fixed, "Other settings in the heat map"}}) {
        box->setAccessibleName(name);
        box->setToolTip(name);
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    }
    m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* top =
        makeRow({title, nullptr, m_progress, m_fullGrid, m_tune,
                 makeButton("Forget", "Remove the stored winner for this device and images of this depth and size.",
                            [this] { m_tuning.forget(); })});
    auto* body = new QSplitter(Qt::Vertical);
    body->addWidget(m_map);
    body->addWidget(m_table);
    body->setSizes({660, 340});
    auto* layout = makePageLayout(this);
    layout->addLayout(top);
    layout->addWidget(m_summary);
    QHBoxLayout* axes = makeRow({m_across, m_down, m_fixed, m_legend});
    axes->setStretchFactor(m_legend, 1);
    layout->addLayout(axes);
    layout->addWidget(body, 1);

    setFocusProxy(m_tune);

    connect(&tuning, &TuningControl::changed, this, &TunerPanel::refresh);
    connect(m_across, &QComboBox::activated, this, [this] { takeAxis(m_across, m_down); });
    connect(m_down, &QComboBox::activated, this, [this] { takeAxis(m_down, m_across); });
    connect(m_fixed, &QComboBox::activated, this, &TunerPanel::refresh);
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
    m_tune->setText(running ? "Cancel" : "Start tuning");
    m_fullGrid->setEnabled(!running);
    m_progress->setVisible(running);
    m_progress->setValue(report ? qRound(100 * report->sweep.progress()) : 0);
    if (report && (running || report->sweep.isDone()))
        m_summary->setText(tuningSummary(*report));
    else
        m_summary->setText(
            running  ? "Starting."
            : report ? "Tuning was cancelled. Nothing was stored."
                     : "Stride, vector width and local size change the speed and never the result. Tune measures them "
                       "on the open image, and remembers the winner. Large images give the most reliable times.");
    m_summary->setToolTip(asRichText(m_summary->text()));
    m_legend->setText(!report ? ""
                              : QString("  Click a time to apply it.   ★ winner") +
                                    (report->openCv ? "   ◆ OpenCV's launch" : ""));
    m_table->setVisible(report.has_value());
    fillAxes();
    m_map->fill(report,
                {static_cast<std::size_t>(m_across->currentIndex()), static_cast<std::size_t>(m_down->currentIndex()),
                 m_fixed->currentIndex() > 0 ? m_fixedChoices.at(m_fixed->currentIndex()) : Values()});
    fillTable();
}

void TunerPanel::fillAxes() {
    QStringList axes;
    if (const std::optional<TuningReport>& report = m_tuning.report()) {
        for (const TuningAxis& axis : report->sweep.grid().axes)
            axes << qs(axis.title);
    }
    m_across->setVisible(axes.size() > 1);
    m_down->setVisible(axes.size() > 1);
    m_fixed->setVisible(axes.size() > 2);
    if (std::exchange(m_axes, axes) == axes)
        return;
    for (const auto& [box, word] : {std::pair{m_across, "Across: "}, {m_down, "Down: "}}) {
        box->clear();
        for (const QString& axis : axes)
            box->addItem(word + axis);
    }
    m_across->setCurrentIndex(axes.size() > 1 ? 0 : -1);
    m_down->setCurrentIndex(axes.size() > 1 ? 1 : 0);
    fillFixed();
}

void TunerPanel::takeAxis(QComboBox* changed, QComboBox* other) {
    if (other->currentIndex() == changed->currentIndex())
        other->setCurrentIndex(changed->currentIndex() == 0 ? 1 : 0);
    fillFixed();
    refresh();
}

void TunerPanel::fillFixed() {
    m_fixed->clear();
    m_fixed->addItem("Other settings: fastest");
    m_fixedChoices = {Values()};
    for (int index = 0; index < m_axes.size(); ++index) {
        const TuningAxis& axis = m_tuning.report()->sweep.grid().axes.at(index);
        for (const Value& value : axis.values) {
            if (index == m_across->currentIndex() || index == m_down->currentIndex() || !isSet(value))
                continue;
            m_fixed->addItem("Only " + settingText(axis, value));
            m_fixedChoices.push_back({{axis.name, value}});
        }
    }
}

void TunerPanel::fillTable() {
    const std::optional<TuningReport>& report = m_tuning.report();
    m_rows = report ? fastestFirst(*report) : std::vector<Candidate>();
    m_table->clear();
    const QStringList headings = report ? candidateHeadings(*report) : QStringList{""};
    m_table->setColumnCount(static_cast<int>(headings.size()));
    m_table->setHeaderLabels(headings);
    for (const Candidate& candidate : m_rows) {
        const QStringList cells = candidateCells(*report, candidate, {"★", "◆", " "});
        (new QTreeWidgetItem(m_table, cells))->setToolTip(static_cast<int>(cells.size()) - 1, asRichText(cells.last()));
    }
}

} // namespace umatscope
