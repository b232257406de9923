#include "gui/core/history/EventHistory.h"

namespace umatscope {

void EventHistory::select(std::optional<std::size_t> index) {
    if (std::exchange(m_selected, index) != index)
        emit selectionChanged();
}

void EventHistory::addEvent(const Event& event) {
    m_events.push_back(event);
    m_endMs = std::max(m_endMs, event.endMs());
}

void EventHistory::dropEvents(const std::function<bool(const Event&)>& isDropped) {
    m_selected.reset();
    std::erase_if(m_events, isDropped);
}

} // namespace umatscope
