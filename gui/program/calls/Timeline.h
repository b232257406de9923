#pragma once

#include "gui/look/Theme.h"
#include "gui/program/calls/CallList.h"

#include <QWidget>

namespace umatscope {

/// The tone of a launch or a build. A transfer has none unless it failed.
std::optional<Tone> toneOf(const Event& event);

/// Calls over time: a lane for each thread, and one for the device.
class Timeline : public QWidget {
    Q_OBJECT
public:
    explicit Timeline(const CallList& calls);

    /// Where an event's time on the host is drawn.
    QPoint placeOf(const Event& event) const;

signals:
    /// With the index of an event, or with nothing after a click beside them all.
    void picked(std::optional<std::size_t> index);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    struct Span {
        double startMs = 0;
        double ms = 1;
    };
    /// What shows in one column of pixels of a lane. The rarer kind of event wins.
    struct Cell {
        std::uint8_t rank = 0;
        std::uint32_t event = 0;
    };

    Span whole() const;
    Span shown() const { return m_zoomed.value_or(whole()); }
    void zoomTo(Span span);
    QRect plotArea() const;
    QRect laneArea(std::size_t lane) const;
    std::size_t laneOf(const Event& event) const;
    void invalidate();
    void fillCells();
    void paintAxis(QPainter& painter) const;
    void paintLane(QPainter& painter, std::size_t lane) const;

    const CallList& m_calls;
    /// The first threads, in order. Any others share the last of their lanes.
    std::vector<std::uint32_t> m_threads;
    std::size_t m_eventsSeen = 0;
    std::optional<Span> m_zoomed;
    /// The threads' lanes and then the device's. It is empty while it is out of date.
    std::vector<std::vector<Cell>> m_lanes;
    QPointF m_pressedAt;
    Span m_pressedSpan;
};

} // namespace umatscope
