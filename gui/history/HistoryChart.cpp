#include "gui/history/HistoryChart.h"

#include "gui/core/Format.h"
#include "gui/look/LogAxis.h"
#include "gui/look/Painting.h"
#include "gui/look/Theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace umatscope {

HistoryChart::HistoryChart(const History& history, Form form) : m_history(history), m_form(form) {
    setAccessibleName(form == Form::Full ? "History chart" : "History strip");
    setToolTip(
        "Each bar is a run. Its height is the run's time, on a logarithmic axis. C is a compile, D a disk hit and F "
        "a failure. A star marks a compile of a helper or "
        "inside a launch, and a line a change of device. Click a bar to see its report.");
    setFocusPolicy(form == Form::Full ? Qt::StrongFocus : Qt::TabFocus);
    setSizePolicy(QSizePolicy::Expanding, form == Form::Full ? QSizePolicy::Expanding : QSizePolicy::Preferred);
    setFont(fontOf(TypeSize::Small));
    setCursor(Qt::PointingHandCursor);
    connect(&history, &History::changed, this, qOverload<>(&QWidget::update));
}

QRectF HistoryChart::plotArea() const {
    if (m_form == Form::Strip)
        return QRectF(rect()).adjusted(0, 1, 0, -2);
    return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("100 ms") + 12, 10, -6, -8);
}

double HistoryChart::slotWidth() const {
    return m_form == Form::Strip ? std::max(8, height() / 4) : fontMetrics().horizontalAdvance('D');
}

History::Entries HistoryChart::shown() const {
    return m_history.thinned(static_cast<std::size_t>(std::max(1.0, plotArea().width() / slotWidth())));
}

QRectF HistoryChart::slotOf(std::size_t index) const {
    const QRectF area = plotArea();
    return {area.left() + static_cast<double>(index) * slotWidth(), area.top(), slotWidth() - 1, area.height()};
}

void HistoryChart::select(std::shared_ptr<const HistoryEntry> entry) {
    m_selected = std::move(entry);
    update();
    emit selected(m_selected);
}

void HistoryChart::paintAxis(QPainter& painter) const {
    constexpr std::array labels{"10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s", "10 s"};
    const QRectF area = plotArea();
    painter.fillRect(rect(), palette().base());
    for (int decade = 0; decade < static_cast<int>(labels.size()); ++decade) {
        const double y =
            area.bottom() - area.height() * LogAxis::shareOf(std::pow(10.0, LogAxis::lowestDecade + decade));
        painter.setPen(blend(palette().base().color(), palette().text().color(), 0.12F));
        painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y));
        painter.setPen(quietText(palette()));
        if (decade % 2 == 0 || area.height() > 6 * fontMetrics().height())
            painter.drawText(QRectF(0, y - 10, area.left() - 6, 20), Qt::AlignRight | Qt::AlignVCenter,
                             labels.at(decade));
    }
}

void HistoryChart::paintBar(QPainter& painter, const HistoryEntry& entry, const QRectF& slot) const {
    const KernelRun* run = entry.report.headline();
    const QColor colour = entry.failure    ? colourOf(Tone::Failed, palette())
                          : run != nullptr ? colourOf(toneOf(run->lookup.origin), palette())
                                           : quietText(palette());
    QRectF bar = slot;
    bar.setTop(slot.bottom() - std::max(3.0, slot.height() * LogAxis::shareOf(entry.report.trace.ms)));
    if (&entry == m_selected.get() && m_form == Form::Full)
        painter.fillRect(slot.adjusted(-1, -6, 1, 6),
                         blend(palette().base().color(), palette().highlight().color(), hasFocus() ? 0.45F : 0.25F));
    painter.fillRect(bar, colour);
    if (m_form == Form::Strip || !entry.isRare || (run == nullptr && !entry.failure) ||
        (entry.changesDevice && !std::ranges::any_of(entry.report.trace.events, &Event::isCostly)))
        return;
    const QString letter = entry.failure                                            ? "F"
                           : run == nullptr || run->lookup.origin == Origin::Memory ? "*"
                                                                                    : entry.origin().left(1).toUpper();
    painter.setPen(colour);
    painter.drawText(QRectF(bar.left() - 10, bar.top() - 20, bar.width() + 20, 20), Qt::AlignHCenter | Qt::AlignBottom,
                     letter);
}

void HistoryChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (m_form == Form::Full)
        paintAxis(painter);
    if (hasFocus())
        drawFocus(painter, rect(), palette());
    const History::Entries entries = shown();
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const QRectF slot = slotOf(i);
        paintBar(painter, *entries[i], slot);
        if (entries[i]->changesDevice) {
            painter.setPen(palette().text().color());
            painter.drawLine(slot.topLeft() - QPointF(1, 6), slot.bottomLeft() - QPointF(1, 0));
            const auto next = std::find_if(entries.begin() + static_cast<std::ptrdiff_t>(i) + 1, entries.end(),
                                           [](const auto& entry) { return entry->changesDevice; });
            const double room =
                (next == entries.end() ? width() : slotOf(next - entries.begin()).left()) - slot.left() - 6;
            if (m_form == Form::Full)
                painter.drawText(slot.topLeft() + QPointF(3, 4),
                                 fontMetrics().elidedText(shortName(entries[i]->report.device), Qt::ElideRight,
                                                          static_cast<int>(room)));
        }
        if (m_form == Form::Full && i > 0 && entries[i]->number > entries[i - 1]->number + 1) {
            painter.setPen(QPen(quietText(palette()), 1, Qt::DotLine));
            painter.drawLine(slot.topLeft() - QPointF(1, 0), slot.bottomLeft() - QPointF(1, 0));
        }
    }
}

void HistoryChart::mousePressEvent(QMouseEvent* event) {
    const History::Entries entries = shown();
    const double index = (event->position().x() - plotArea().left()) / slotWidth();
    select(index >= 0 && index < static_cast<double>(entries.size()) ? entries[static_cast<std::size_t>(index)]
                                                                     : nullptr);
}

void HistoryChart::keyPressEvent(QKeyEvent* event) {
    const History::Entries entries = shown();
    if (event->key() == Qt::Key_Space || event->key() == Qt::Key_Return)
        select(m_selected);
    const int step = event->key() == Qt::Key_Left ? -1 : event->key() == Qt::Key_Right ? 1 : 0;
    if (step == 0 || entries.empty()) {
        QWidget::keyPressEvent(event);
        return;
    }
    const std::ptrdiff_t index = std::ranges::find(entries, m_selected) - entries.begin() + step;
    select(entries[std::clamp<std::ptrdiff_t>(index, 0, std::ssize(entries) - 1)]);
}

} // namespace umatscope
