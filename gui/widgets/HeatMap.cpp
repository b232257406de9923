#include "gui/widgets/HeatMap.h"

#include "gui/model/TuningText.h"
#include "gui/support/Format.h"
#include "gui/view/Theme.h"

#include <QHeaderView>

namespace umatscope {

HeatMap::HeatMap() {
    setAccessibleName("Heat map");
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setWordWrap(false);
    setColumnCount(static_cast<int>(m_grid.strides.size()));
    setRowCount(static_cast<int>(m_grid.widths.size()));
    for (int column = 0; column < columnCount(); ++column)
        setHorizontalHeaderItem(column, new QTableWidgetItem(QString("stride %1").arg(m_grid.strides[column])));
    for (int row = 0; row < rowCount(); ++row)
        setVerticalHeaderItem(row, new QTableWidgetItem(QString("width %1").arg(m_grid.widths[row])));
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()})
        header->setSectionResizeMode(QHeaderView::Stretch);
    const auto pick = [this](int row, int column) {
        if (const auto config = m_configs.find({row, column}); config != m_configs.end())
            emit picked(LaunchConfig(config->second));
    };
    connect(this, &QTableWidget::cellClicked, this, pick);
    connect(this, &QTableWidget::cellActivated, this, pick);
}

void HeatMap::fill(const std::optional<TuningReport>& report, std::optional<WorkSize> local) {
    m_configs.clear();
    clearContents();
    if (!report)
        return;
    // A winner speaks for its cell, even where the noise favoured another local size.
    std::vector<Candidate> ranked = fastestFirst(*report);
    std::ranges::stable_partition(ranked, [&](const Candidate& candidate) { return report->isWinner(candidate); });
    for (int row = 0; row < rowCount(); ++row) {
        for (int column = 0; column < columnCount(); ++column)
            fillCell(row, column, *report, ranked, local);
    }
}

void HeatMap::fillCell(int row, int column, const TuningReport& report, const std::vector<Candidate>& ranked,
                       std::optional<WorkSize> local) {
    const LaunchChoice cell{m_grid.strides[column], m_grid.widths[row], local};
    const auto found = std::ranges::find_if(
        ranked, [&](const Candidate& candidate) { return cell.over(candidate.config) == candidate.config; });
    const LaunchConfig config = found == ranked.end() ? cell.over(report.sweep.standard()) : found->config;
    m_configs[{row, column}] = config;

    auto* item = new QTableWidgetItem;
    QString text;
    if (found != ranked.end() && !found->ok()) {
        text = "failed";
        item->setForeground(colourOf(Tone::Failed, palette()));
        item->setToolTip(asRichText(qs(found->failure)));
    } else if (found != ranked.end()) {
        const auto heat = static_cast<float>(found->ms > 0 ? std::min(1.0, ranked.front().ms / found->ms) : 0);
        text = (report.isWinner(*found) ? "★ " : "") + throughputText(report.rateOf(*found)).remove(" GB/s") + " · " +
               copyShareText(report, *found);
        item->setBackground(
            blend(palette().base().color(), colourOf(Tone::Memory, palette()), 0.04F + 0.5F * heat * heat));
        item->setToolTip(throughputText(report.rateOf(*found)) + " with local size " + sizeText(config.local) +
                         ". Click to apply.");
    }
    item->setText(text + (report.isOpenCvChoice(config) ? " ◆" : ""));
    item->setTextAlignment(Qt::AlignCenter);
    setItem(row, column, item);
}

} // namespace umatscope
