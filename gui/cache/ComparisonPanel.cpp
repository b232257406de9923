#include "gui/cache/ComparisonPanel.h"

#include "gui/core/Format.h"
#include "gui/core/ProductProgram.h"
#include "gui/look/Theme.h"

#include <QPainter>
#include <QShowEvent>

namespace umatscope {

ComparisonPanel::ComparisonPanel(Workbench& workbench) : m_workbench(workbench) {
    setAccessibleName("Cache levels");
}

void ComparisonPanel::showEvent(QShowEvent* event) {
    if (event->spontaneous())
        return;
    display({}, "What does our cache add to the driver's? Three fresh processes are measuring that.\nYour caches stay "
                "as they are.");
    m_thread.start([this, recipe = m_workbench.recipe()](const std::stop_token& stop) -> TaskThread::Continuation {
        try {
            return [this, found = compareCacheLevels(recipe, [&] { return stop.stop_requested(); })] {
                display(found, "Time to a first result, on a logarithmic axis");
            };
        } catch (const std::exception& exception) {
            return [this, failure = Failure::from(exception)] { display({}, sentence(failure.message)); };
        }
    });
}

void ComparisonPanel::display(const CacheComparison& comparison, const QString& message) {
    m_comparison = comparison;
    m_message = message;
    QStringList spoken{message};
    for (const CacheLevel& level : comparison.levels)
        spoken << qs(level.meaning) + ": " + durationText(level.ms);
    setAccessibleDescription(spoken.join('\n'));
    setToolTip(asRichText(qs(comparison.device.value("name", ""))));
    update();
}

PlotArea ComparisonPanel::area() const {
    const QFontMetrics metrics = fontMetrics();
    return {QRectF(rect()).adjusted(metrics.horizontalAdvance("the driver's cache only") + 18, metrics.height() + 6,
                                    -metrics.horizontalAdvance("00.0 ms") - 8, -4),
            PlotAxis::ofTimes(),
            {{-4, 0}}};
}

void ComparisonPanel::draw(PlotPainter& painter) const {
    constexpr std::array tones{Tone::Compiled, Tone::Compiled, Tone::Disk, Tone::Memory};
    painter.fillRect(rect(), palette().base());
    painter.setPen(quietText(palette()));
    painter.drawText(rect().adjusted(8, 4, -8, -4),
                     Qt::TextWordWrap | (m_comparison.levels.empty() ? Qt::AlignCenter : Qt::AlignTop), m_message);
    for (int place = 0; const CacheLevel& level : m_comparison.levels) {
        const QRectF bar = painter.row({-place - 0.85, -place - 0.15}, level.ms, colourOf(tones.at(place), palette()));
        painter.write({8, bar.top(), bar.left(), bar.height()}, qs(level.meaning), palette().text().color());
        painter.write({bar.right() + 6, bar.top(), 1.0 * width(), bar.height()}, durationText(level.ms),
                      palette().text().color());
        ++place;
    }
}

} // namespace umatscope
