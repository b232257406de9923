#pragma once

#include "engine/trace/Event.h"

#include <QObject>
#include <deque>

namespace umatscope {

/// Events in the order in which they became known, with times from 0, and the one that the user has picked. They
/// are of our own runs or of a watched program.
class EventHistory : public QObject {
    Q_OBJECT

public:
    const std::deque<Event>& events() const { return m_events; }
    double endMs() const { return m_endMs; }

    /// By its index.
    std::optional<std::size_t> selected() const { return m_selected; }
    void select(std::optional<std::size_t> index);

signals:
    void changed();
    void selectionChanged();

protected:
    void addEvent(const Event& event);
    void dropEvents(const std::function<bool(const Event&)>& isDropped);

private:
    std::deque<Event> m_events;
    double m_endMs = 0;
    std::optional<std::size_t> m_selected;
};

} // namespace umatscope
