#include "gui/race/RaceChart.h"

#include "engine/trace/Timings.h"
#include "gui/core/Format.h"
#include "gui/core/text/RaceText.h"
#include "gui/look/Painting.h"
#include "gui/look/TimeBar.h"
#include <QPainter>

namespace umatscope {

namespace {

QList<TimePart> partsOf(const Lap& lap) {
    const double kernelMs = std::min(lap.kernelsMs(), RunCosts::of(lap.report.trace).kernel);
    return {{TimeKind::Upload, "upload", lap.uploadMs()},
            {TimeKind::Kernels, lap.device.kind == DeviceKind::Host ? "host version" : "kernel", kernelMs},
            {TimeKind::Download, "download", lap.downloadMs()},
            {TimeKind::Other, "other", lap.kernelsMs() - kernelMs}};
}

void paintLegend(QPainter& painter, QRectF line, const Lap& lap, const QPalette& palette) {
    for (const TimePart& part : partsOf(lap)) {
        if (part.ms <= 0)
            continue;
        fillRounded(painter, {line.left(), line.center().y() - 4, 8, 8}, colourOf(part.kind, palette), 2);
        line.setLeft(line.left() + 14);
        painter.setPen(quietText(palette));
        line.setLeft(line.left() + drawFigures(painter, line, part.name + ' ' + durationText(part.ms)) + 20);
    }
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
        spoken << racerName(lap.device) + ": " + (lap.failure.empty() ? durationText(lap.totalMs()) : qs(lap.failure));
    setAccessibleDescription(spoken.join('\n'));
    update();
}

PlotArea RaceChart::area() const {
    const double slowest = m_laps.empty() ? 1 : std::ranges::max_element(m_laps, {}, &Lap::totalMs)->totalMs();
    return {QRectF(rect()).adjusted(24, 20, -24, -10), {{0, slowest}}};
}

/// Each lap has its name and its total, then its bar, and then the parts of that in words.
void RaceChart::draw(PlotPainter& painter) const {
    if (m_laps.empty()) {
        paintPlaceholder(painter, *this, "A race shows each device's upload, kernels and download here.");
        return;
    }
    fillRounded(painter, rect(), palette().base().color(), spacing::radius + 2);
    const double line = fontMetrics().height() + 6;
    const QRectF area = painter.area().rect;
    const double pitch = std::min(6.5 * line, area.height() / static_cast<double>(m_laps.size()));
    const double barHeight = std::clamp(pitch - 3.2 * line, 4.0, 2 * line);
    const double slowest = painter.area().across.range.highest;
    QFont strong = font();
    strong.setPixelSize(fontInfo().pixelSize() * 5 / 4);
    strong.setWeight(QFont::DemiBold);
    QRectF row(area.topLeft(), QSizeF(area.width(), line));
    for (const Lap& lap : m_laps) {
        painter.setFont(strong);
        painter.setPen(palette().text().color());
        drawFigures(painter, row.adjusted(0, 0, -6 * line, 0), racerName(lap.device));
        drawFigures(painter, row, lap.failure.empty() ? durationText(lap.totalMs()) : "", Qt::AlignRight);
        painter.setFont(font());
        const QRectF words = row.translated(0, line + barHeight + 8);
        if (lap.failure.empty()) {
            paintParts(painter, {row.left(), row.bottom() + 4, row.width(), barHeight}, partsOf(lap), slowest,
                       palette());
            paintLegend(painter, words, lap, palette());
        } else {
            painter.setPen(colourOf(Tone::Failed, palette()));
            drawFigures(painter, row.translated(0, line), sentence(qs(lap.failure)));
        }
        row.translate(0, pitch);
    }
}

} // namespace umatscope
