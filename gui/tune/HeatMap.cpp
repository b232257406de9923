#include "gui/tune/HeatMap.h"

#include "gui/core/Format.h"
#include "gui/core/text/TuningText.h"
#include "gui/look/Painting.h"
#include "gui/look/Theme.h"

#include <QHeaderView>
#include <QStyledItemDelegate>

namespace umatscope {
namespace {

class Tiles : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QRect tile = option.rect.adjusted(2, 2, -2, -2);
        const QVariant heat = index.data(Qt::BackgroundRole);
        const QVariant ink = index.data(Qt::ForegroundRole);
        fillRounded(*painter, tile, heat.isValid() ? heat.value<QBrush>().color() : option.palette.base().color());
        if (option.state.testFlag(QStyle::State_HasFocus))
            drawFocus(*painter, tile, option.palette);
        painter->setPen(ink.isValid() ? ink.value<QBrush>().color() : option.palette.text().color());
        // A cell that holds the default has that time in a second line.
        const QStringList lines = index.data().toString().split('\n');
        const double pitch =
            std::min<double>(option.fontMetrics.height(), 1.0 * tile.height() / static_cast<double>(lines.size()));
        QRectF line(tile.left(), QRectF(tile).center().y() - pitch * static_cast<double>(lines.size()) / 2,
                    tile.width(), pitch);
        painter->save();
        for (const QString& text : lines) {
            drawFigures(*painter, line, text, Qt::AlignHCenter);
            line.translate(0, pitch);
            painter->setFont(fontOf(TypeSize::Small));
        }
        painter->restore();
    }
};

} // namespace

HeatMap::HeatMap() {
    setAccessibleName("Heat map");
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setWordWrap(false);
    setShowGrid(false);
    setFrameShape(NoFrame);
    setCornerButtonEnabled(false);
    setItemDelegate(new Tiles(this));
    viewport()->setBackgroundRole(QPalette::Window);
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()})
        header->setSectionResizeMode(QHeaderView::Stretch);
    const auto pick = [this](int row, int column) {
        if (const auto config = m_configs.find({row, column}); config != m_configs.end())
            emit picked(Values(config->second));
    };
    connect(this, &QTableWidget::cellClicked, this, pick);
    connect(this, &QTableWidget::cellActivated, this, pick);
}

void HeatMap::paintEvent(QPaintEvent* event) {
    if (rowCount() > 0) {
        QTableWidget::paintEvent(event);
        return;
    }
    QPainter painter(viewport());
    paintPlaceholder(painter, *viewport(),
                     "A map of the times shows here, with the fastest settings in the strongest colour.");
    if (hasFocus())
        drawFocus(painter, viewport()->rect(), palette());
}

void HeatMap::fill(const std::optional<TuningReport>& report, const Slice& slice) {
    m_configs.clear();
    clearContents();
    const std::vector<TuningAxis> axes = report ? report->sweep.grid().axes : std::vector<TuningAxis>();
    const auto labelsOf = [&](std::size_t axis) {
        QStringList labels;
        for (std::size_t i = 0; axis < axes.size() && i < axes[axis].values.size(); ++i)
            labels << settingText(axes[axis], axes[axis].values[i]);
        return labels.isEmpty() && report ? QStringList{"kernel"} : labels;
    };
    setColumnCount(static_cast<int>(labelsOf(slice.across).size()));
    setRowCount(static_cast<int>(labelsOf(slice.down).size()));
    setHorizontalHeaderLabels(labelsOf(slice.across));
    setVerticalHeaderLabels(labelsOf(slice.down));
    if (!report)
        return;
    // A winner speaks for its cell, even where the noise favoured another candidate.
    std::vector<Candidate> ranked = fastestFirst(*report);
    std::erase_if(ranked, [](const Candidate& candidate) { return isOpenCvChoice(candidate.config); });
    std::ranges::stable_partition(ranked, [&](const Candidate& candidate) { return report->isWinner(candidate); });
    for (int place = 0; place < rowCount() * columnCount(); ++place) {
        const auto [row, column] = std::div(place, columnCount());
        Settings cell(slice.fixed.entries().begin(), slice.fixed.entries().end());
        for (const auto& [axis, index] : {std::pair{slice.across, column}, {slice.down, row}}) {
            if (axis < axes.size())
                cell.emplace_back(axes[axis].name, axes[axis].values[index]);
        }
        fillCell(row, column, *report, ranked, cell);
    }
}

void HeatMap::fillCell(int row, int column, const TuningReport& report, const std::vector<Candidate>& ranked,
                       const Settings& cell) {
    const auto inCell = [&](Values config) {
        for (const auto& [name, value] : cell)
            config.set(name, value);
        return config;
    };
    const auto found = std::ranges::find_if(
        ranked, [&](const Candidate& candidate) { return inCell(candidate.config) == candidate.config; });
    const Values config = found == ranked.end() ? inCell(report.sweep.standard()) : found->config;
    m_configs[{row, column}] = config;
    auto* item = new QTableWidgetItem;
    QString text;
    if (found != ranked.end() && !found->ok()) {
        text = "failed";
        item->setForeground(colourOf(Tone::Failed, palette()));
        item->setToolTip(asRichText(qs(found->failure)));
    } else if (found != ranked.end()) {
        const auto heat = static_cast<float>(found->ms > 0 ? std::min(1.0, ranked.front().ms / found->ms) : 0);
        text = (report.isWinner(*found) ? "★ " : "") + durationText(found->ms);
        item->setBackground(
            blend(colourOf(Surface::Raised, palette()), colourOf(Tone::Memory, palette()), 0.42F * heat * heat));
        QStringList settings;
        for (const TuningAxis& axis : report.sweep.grid().axes)
            settings << settingText(axis, config[axis.name]);
        item->setToolTip(asRichText(sentence(settings.join(", ")) +
                                    (report.hasRates() ? ' ' + throughputText(report.rateOf(*found)) + ", which is " +
                                                             copyShareText(report, *found) + " of a plain copy's rate."
                                                       : "") +
                                    " Click to apply."));
    }
    const std::vector<Candidate>& measured = report.sweep.candidates();
    if (!measured.empty() && measured.front().ok() && inCell(measured.front().config) == measured.front().config)
        text += config == measured.front().config ? "\ndefault" : "\ndefault " + durationText(measured.front().ms);
    item->setText(text);
    item->setTextAlignment(Qt::AlignCenter);
    setItem(row, column, item);
}

} // namespace umatscope
