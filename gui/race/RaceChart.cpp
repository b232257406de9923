#include "gui/race/RaceChart.h"

#include "gui/core/Format.h"
#include "gui/look/TimeBar.h"
#include "gui/race/RaceText.h"
#include <QPainter>

namespace umatscope {

namespace {

QList<TimePart> partsOf(const Lap& lap) {
    return {{TimeKind::Upload, "upload", lap.uploadMs()},
            {TimeKind::Kernels, "kernels", lap.kernelsMs()},
            {TimeKind::Download, "download", lap.downloadMs()}};
}

} // namespace

RaceChart::RaceChart() {
    setAccessibleName("Race chart");
    setToolTip("The median of up to seven runs, with every program compiled already.");
}

void RaceChart::setLaps(const std::vector<Lap>& laps) {
    m_laps = laps;
    QStringList spoken;
    for (const Lap& lap : laps)
        spoken << shortName(lap.device) + ": " + (lap.failure.empty() ? durationText(lap.totalMs()) : qs(lap.failure));
    setAccessibleDescription(spoken.join('\n'));
    update();
}

void RaceChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (m_laps.empty())
        return;
    const double line = fontMetrics().height() + 4;
    const double rowHeight = std::min(2.6 * line, (height() - line - 12) / static_cast<double>(m_laps.size()));
    const double nameWidth = fontMetrics().horizontalAdvance("NVIDIA GeForce RTX 0000 Laptop") + 16;
    const double cellWidth = fontMetrics().horizontalAdvance("■ download") + 16;
    const double tableLeft = width() - 4 * cellWidth - 10;
    const auto drawCell = [&](qsizetype column, double top, double cellHeight, const QString& text) {
        painter.drawText(QRectF(tableLeft + static_cast<double>(column) * cellWidth, top, cellWidth, cellHeight),
                         Qt::AlignRight | Qt::AlignVCenter, text);
    };
    const QList<TimePart> heading = partsOf({});
    for (qsizetype column = 0; column <= heading.size(); ++column) {
        painter.setPen(column < heading.size() ? colourOf(heading[column].kind, palette()) : quietText(palette()));
        drawCell(column, 6, line, column < heading.size() ? "■ " + heading[column].name : "total");
    }

    const double slowest = std::ranges::max_element(m_laps, {}, &Lap::totalMs)->totalMs();
    double top = line + 6;
    for (const Lap& lap : m_laps) {
        const QRectF bar(nameWidth, top + rowHeight * 0.18, tableLeft - nameWidth - 10, rowHeight * 0.64);
        painter.setPen(palette().text().color());
        painter.drawText(
            QRectF(10, top, nameWidth - 16, rowHeight), Qt::AlignVCenter,
            fontMetrics().elidedText(shortName(lap.device), Qt::ElideRight, static_cast<int>(nameWidth) - 16));
        if (const QList<TimePart> parts = partsOf(lap); lap.failure.empty()) {
            paintParts(painter, bar, parts, slowest, palette());
            for (qsizetype column = 0; column < parts.size(); ++column)
                drawCell(column, top, rowHeight, parts[column].ms > 0 ? durationText(parts[column].ms) : "–");
            drawCell(parts.size(), top, rowHeight, durationText(lap.totalMs()));
        } else {
            painter.setPen(colourOf(Tone::Failed, palette()));
            painter.drawText(QRectF(nameWidth, top, width() - nameWidth, rowHeight), Qt::AlignVCenter,
                             sentence(qs(lap.failure)));
        }
        top += rowHeight;
    }
}

} // namespace umatscope
