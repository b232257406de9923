#include "gui/history/HistoryChart.h"

#include "gui/core/Format.h"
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

PlotArea HistoryChart::area() const {
    const QRectF inner = m_form == Form::Strip
                             ? rect().adjusted(0, 1, 0, -2)
                             : rect().adjusted(fontMetrics().horizontalAdvance("100 ms") + 12, 10, -6, -8);
    return {inner, {{0, inner.width() / slotWidth()}}, PlotAxis::ofTimes()};
}

double HistoryChart::slotWidth() const {
    return m_form == Form::Strip ? std::max(8, height() / 4) : fontMetrics().horizontalAdvance('D');
}

History::Entries HistoryChart::shown() const {
    return m_history.thinned(static_cast<std::size_t>(std::max(1.0, area().across.range.highest)));
}

QRectF HistoryChart::slotOf(std::size_t index) const {
    const PlotArea plot = area();
    return {plot.xOf(static_cast<double>(index)), plot.rect.top(), slotWidth() - 1, plot.rect.height()};
}

void HistoryChart::select(std::shared_ptr<const HistoryEntry> entry) {
    m_selected = std::move(entry);
    update();
    emit selected(m_selected);
}

void HistoryChart::drawLevels(PlotPainter& painter) const {
    constexpr std::array labels{"10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s", "10 s"};
    const bool hasRoom = painter.area().rect.height() > 6 * fontMetrics().height();
    painter.fillRect(rect(), palette().base());
    for (std::size_t decade = 0; decade < labels.size(); ++decade)
        painter.level(painter.area().upward.range.lowest * std::pow(10, decade),
                      blend(palette().base().color(), palette().text().color(), 0.12F),
                      hasRoom || decade % 2 == 0 ? labels.at(decade) : "", quietText(palette()));
}

void HistoryChart::drawRun(PlotPainter& painter, const HistoryEntry& entry, std::size_t index) const {
    const KernelRun* run = entry.report.headline();
    const QColor colour = entry.failure    ? colourOf(Tone::Failed, palette())
                          : run != nullptr ? colourOf(toneOf(run->lookup.origin), palette())
                                           : quietText(palette());

    if (&entry == m_selected.get() && m_form == Form::Full)
        painter.fillRect(slotOf(index).adjusted(-1, -6, 1, 6),
                         blend(palette().base().color(), palette().highlight().color(), hasFocus() ? 0.45F : 0.25F));
    const auto place = static_cast<double>(index);
    const QRectF bar = painter.bar({place, place + 1}, entry.report.trace.ms, colour, 1, 3);
    if (m_form == Form::Strip || !entry.isRare || (run == nullptr && !entry.failure) ||
        (entry.changesDevice && !std::ranges::any_of(entry.report.trace.events, &Event::isCostly)))
        return;
    const QString letter = entry.failure                                            ? "F"
                           : run == nullptr || run->lookup.origin == Origin::Memory ? "*"
                                                                                    : entry.origin().left(1).toUpper();
    painter.write({bar.left() - 10, bar.top() - 15, bar.width() + 20, 15}, letter, colour, Qt::AlignHCenter);
}

void HistoryChart::draw(PlotPainter& painter) const {
    const bool isFull = m_form == Form::Full;
    if (isFull)
        drawLevels(painter);
    if (hasFocus())
        drawFocus(painter, rect(), palette());
    const History::Entries entries = shown();
    double nextChange = width();
    for (std::size_t i = entries.size(); i-- > 0;) {
        drawRun(painter, *entries[i], i);
        if (entries[i]->changesDevice) {
            painter.rule(static_cast<double>(i), palette().text().color());
            const double left = slotOf(i).left();
            painter.write({left + 3, 1, std::exchange(nextChange, left) - left - 6, 16},
                          isFull ? shortName(entries[i]->report.device) : "", palette().text().color());
        }
        if (isFull && i > 0 && entries[i]->number > entries[i - 1]->number + 1)
            painter.rule(static_cast<double>(i), QPen(quietText(palette()), 1, Qt::DotLine));
    }
}

void HistoryChart::pick(double value) {
    const History::Entries entries = shown();
    const auto index = static_cast<std::size_t>(value);
    select(index < entries.size() ? entries[index] : nullptr);
}

bool HistoryChart::step(int direction) {
    const History::Entries entries = shown();
    const std::ptrdiff_t index = std::ranges::find(entries, m_selected) - entries.begin() + direction;
    if (!entries.empty())
        select(entries[std::clamp<std::ptrdiff_t>(index, 0, std::ssize(entries) - 1)]);
    return !entries.empty();
}

void HistoryChart::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space || event->key() == Qt::Key_Return)
        select(m_selected);
    Plot::keyPressEvent(event);
}

} // namespace umatscope
