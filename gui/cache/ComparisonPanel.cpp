#include "gui/cache/ComparisonPanel.h"

#include "gui/core/Format.h"
#include "gui/look/LogAxis.h"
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
        spoken << level.meaning + ": " + durationText(level.ms);
    setAccessibleDescription(spoken.join('\n'));
    setToolTip(asRichText(qs(comparison.device.value("name", ""))));
    update();
}

void ComparisonPanel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    QRectF area = QRectF(rect()).adjusted(8, 4, -8, -4);
    painter.setPen(quietText(palette()));
    painter.drawText(area, Qt::TextWordWrap | (m_comparison.levels.isEmpty() ? Qt::AlignCenter : Qt::AlignTop),
                     m_message);
    area.setTop(area.top() + fontMetrics().height() + 2);

    constexpr std::array tones{Tone::Compiled, Tone::Compiled, Tone::Disk, Tone::Memory};
    const double nameWidth = fontMetrics().horizontalAdvance("the driver's cache only") + 10;
    const double barRoom = area.width() - nameWidth - fontMetrics().horizontalAdvance("00.0 ms");
    for (int i = 0; i < m_comparison.levels.size(); ++i) {
        const CacheLevel& level = m_comparison.levels[i];
        const QRectF row(area.left(), area.top() + i * area.height() / 4, area.width(), area.height() / 4);
        const QRectF bar(row.left() + nameWidth, row.top() + row.height() * 0.15, barRoom * LogAxis::shareOf(level.ms),
                         row.height() * 0.7);
        painter.fillRect(bar, colourOf(tones.at(i), palette()));
        painter.setPen(palette().text().color());
        painter.drawText(row, Qt::AlignVCenter, level.meaning);
        painter.drawText(row.adjusted(nameWidth + bar.width() + 6, 0, 8, 0), Qt::AlignVCenter, durationText(level.ms));
    }
}

} // namespace umatscope
