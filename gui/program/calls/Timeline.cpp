#include "gui/program/calls/Timeline.h"

#include "gui/core/Format.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace umatscope {
namespace {

constexpr std::size_t mostThreadLanes = 4;
constexpr std::uint8_t transferRank = 2;

/// Memory hits are commonest, then come transfers, and then the other tones in their order.
std::uint8_t rankOf(std::optional<Tone> tone) {
    return !tone ? transferRank : *tone == Tone::Memory ? 1 : transferRank + static_cast<std::uint8_t>(*tone);
}

QColor colourOfRank(std::uint8_t rank, const QPalette& palette) {
    return rank == transferRank ? blend(quietText(palette), palette.base().color(), 0.45F)
                                : colourOf(rank == 1 ? Tone::Memory : static_cast<Tone>(rank - transferRank), palette);
}

} // namespace

std::optional<Tone> toneOf(const Event& event) {
    return event.hasFailed() ? Tone::Failed : event.isTransfer() ? std::nullopt : std::optional(toneOf(event.origin));
}

Timeline::Timeline(const CallList& calls) : m_calls(calls) {
    setAccessibleName("Timeline");
    setFont(fontOf(TypeSize::Small));
    setToolTip("Click a call to see its steps. The wheel zooms, a drag pans, and a double click shows all.");
    connect(&calls, &CallList::rowsInserted, this, &Timeline::invalidate);
    connect(&calls, &CallList::modelReset, this, [this] {
        m_eventsSeen = 0;
        invalidate();
    });
    connect(&calls.history(), &EventHistory::selectionChanged, this, qOverload<>(&QWidget::update));
    invalidate();
}

void Timeline::invalidate() {
    for (const auto& events = m_calls.history().events();
         m_eventsSeen < events.size() && m_threads.size() <= mostThreadLanes; ++m_eventsSeen) {
        if (std::ranges::count(m_threads, events[m_eventsSeen].thread) == 0)
            m_threads.push_back(events[m_eventsSeen].thread);
    }
    const auto lanes = static_cast<int>(std::clamp<std::size_t>(m_threads.size(), 1, mostThreadLanes)) + 1;
    setFixedHeight(lanes * (fontMetrics().height() + 4) + fontMetrics().height() + 14);
    m_lanes.clear();
    update();
}

Timeline::Span Timeline::whole() const {
    const EventHistory& history = m_calls.history();
    const double startMs = history.events().empty() ? 0 : 0.99 * history.events().front().startMs;
    return {startMs, history.endMs() > startMs ? 1.01 * history.endMs() - startMs : 1000};
}

void Timeline::zoomTo(Span span) {
    span.ms = std::max(span.ms, 0.02);
    span.startMs = std::clamp(span.startMs, whole().startMs, whole().startMs + std::max(0.0, whole().ms - span.ms));
    m_zoomed = span.ms < whole().ms ? std::optional(span) : std::nullopt;
    invalidate();
}

QRect Timeline::plotArea() const {
    return rect().adjusted(fontMetrics().horizontalAdvance("other threads") + 14, 6, -8, -fontMetrics().height() - 8);
}

QRect Timeline::laneArea(std::size_t lane) const {
    const int pitch = fontMetrics().height() + 4;
    return {plotArea().left(), plotArea().top() + static_cast<int>(lane) * pitch + 2, plotArea().width(), pitch - 4};
}

std::size_t Timeline::laneOf(const Event& event) const {
    return std::min<std::size_t>(std::ranges::find(m_threads, event.thread) - m_threads.begin(), mostThreadLanes - 1);
}

QPoint Timeline::placeOf(const Event& event) const {
    const QRect lane = laneArea(laneOf(event));
    const double share = std::clamp((event.startMs - shown().startMs) / shown().ms, -1.0, 2.0);
    return {lane.left() + static_cast<int>(share * lane.width()), lane.center().y()};
}

void Timeline::fillCells() {
    const int columns = std::max(1, plotArea().width());
    m_lanes.assign(std::clamp<std::size_t>(m_threads.size(), 1, mostThreadLanes) + 1, std::vector<Cell>(columns));
    const Span span = shown();
    const double scale = columns / span.ms;
    const auto mark = [&](std::vector<Cell>& lane, double fromMs, double toMs, Cell cell) {
        const double from = std::max(0.0, (fromMs - span.startMs) * scale);
        const double to = std::min(columns - 1.0, (toMs - span.startMs) * scale);
        for (auto x = static_cast<std::ptrdiff_t>(from); to >= 0 && x <= static_cast<std::ptrdiff_t>(to); ++x)
            lane[x] = cell.rank > lane[x].rank ? cell : lane[x];
    };
    for (const std::uint32_t index : m_calls.rows()) {
        const Event& event = m_calls.history().events()[index];
        const Cell cell{rankOf(toneOf(event)), index};
        mark(m_lanes[std::min(laneOf(event), m_lanes.size() - 2)], event.startMs, event.hostEndMs(), cell);
        const double startMs = event.startMs + event.deviceDelayMs;
        if (event.deviceMs >= 0)
            mark(m_lanes.back(), startMs, startMs + event.deviceMs, cell);
        if (event.driverMs > 0 && event.kind == Event::Kind::Launch)
            mark(m_lanes.back(), event.driverStartMs(), event.driverStartMs() + event.driverMs,
                 {rankOf(Tone::Compiled), index});
    }
}

void Timeline::paintAxis(QPainter& painter) const {
    const Span span = shown();
    const QRect area = plotArea();
    const double least = span.ms * fontMetrics().horizontalAdvance("000.00000 s  ") / std::max(1, area.width());
    const double decade = std::pow(10.0, std::floor(std::log10(least)));
    const double step = decade * (least > 5 * decade ? 10 : least > 2 * decade ? 5 : 2);
    const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step / 1000) - 1e-9)));
    for (auto tick = static_cast<qint64>(std::ceil(span.startMs / step));; ++tick) {
        const double ms = static_cast<double>(tick) * step;
        const int x = area.left() + static_cast<int>((ms - span.startMs) / span.ms * area.width());
        if (x > area.right())
            return;
        painter.setPen(blend(palette().base().color(), palette().text().color(), 0.12F));
        painter.drawLine(x, area.top(), x, height() - 4);
        painter.setPen(quietText(palette()));
        painter.drawText(x + 4, height() - 6, decimalText(ms / 1000, decimals) + " s");
    }
}

void Timeline::paintLane(QPainter& painter, std::size_t lane) const {
    const QRect area = laneArea(lane);
    const bool isShared = lane + 1 == mostThreadLanes && m_threads.size() > mostThreadLanes;
    painter.setPen(quietText(palette()));
    painter.drawText(QRect(0, area.top(), area.left() - 8, area.height()), Qt::AlignRight | Qt::AlignVCenter,
                     lane + 1 == m_lanes.size() ? "device"
                     : isShared                 ? "other threads"
                     : m_threads.size() <= 1    ? "host"
                                                : QString::number(m_threads[lane]));
    for (int x = 0; x < std::ssize(m_lanes[lane]); ++x) {
        if (const Cell cell = m_lanes[lane][x]; cell.rank > 0)
            painter.fillRect(area.left() + x, area.top(), 1, area.height(), colourOfRank(cell.rank, palette()));
    }
}

void Timeline::paintEvent(QPaintEvent* /*event*/) {
    if (m_lanes.empty())
        fillCells();
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    paintAxis(painter);
    for (std::size_t lane = 0; lane < m_lanes.size(); ++lane)
        paintLane(painter, lane);
    if (const auto index = m_calls.history().selected()) {
        const QRect area = plotArea();
        painter.setClipRect(area.adjusted(0, -6, 0, 4));
        painter.fillRect(placeOf(m_calls.history().events()[*index]).x() - 1, 0, 2, height(), accentOf(palette()));
    }
}

void Timeline::resizeEvent(QResizeEvent* /*event*/) {
    m_lanes.clear();
}

void Timeline::wheelEvent(QWheelEvent* event) {
    const double share = std::clamp((event->position().x() - plotArea().left()) / plotArea().width(), 0.0, 1.0);
    const Span span = shown();
    const double ms = std::max(0.02, span.ms * std::pow(0.6, event->angleDelta().y() / 120.0));
    zoomTo({span.startMs + share * (span.ms - ms), ms});
}

void Timeline::mousePressEvent(QMouseEvent* event) {
    m_pressedAt = event->position();
    m_pressedSpan = shown();
}

void Timeline::mouseMoveEvent(QMouseEvent* event) {
    const double share = (event->position().x() - m_pressedAt.x()) / plotArea().width();
    zoomTo({m_pressedSpan.startMs - share * m_pressedSpan.ms, m_pressedSpan.ms});
}

void Timeline::mouseReleaseEvent(QMouseEvent* event) {
    constexpr int reach = 5;
    if ((event->position() - m_pressedAt).manhattanLength() > reach)
        return;
    if (m_lanes.empty())
        fillCells();
    const QPoint at = event->position().toPoint();
    std::size_t lane = 0;
    while (lane + 1 < m_lanes.size() && at.y() > laneArea(lane).bottom() + 2)
        ++lane;
    // The nearest column first: 0, -1, 1, -2 and so on.
    for (int step = 0; step <= 2 * reach; ++step) {
        const int x = at.x() - plotArea().left() + (step % 2 == 0 ? step / 2 : -(step + 1) / 2);
        if (x >= 0 && x < std::ssize(m_lanes[lane]) && m_lanes[lane][x].rank > 0) {
            emit picked(m_lanes[lane][x].event);
            return;
        }
    }
    emit picked(std::nullopt);
}

void Timeline::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    zoomTo(whole());
    m_pressedSpan = whole();
}

} // namespace umatscope
