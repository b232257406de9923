#include "engine/trace/Recorder.h"

#include <iterator>
#include <utility>

namespace umatscope {

void Recorder::add(Event event) {
    event.purpose = m_purpose;
    if (m_recordings > 0)
        m_events.push_back(std::move(event));
    else
        addBackground(event);
}

void Recorder::addBackground(const Event& event) {
    if (event.isCostly())
        m_background.push_back(event);
}

std::vector<Event> Recorder::takeBackground() {
    return std::exchange(m_background, {});
}

Recording::Recording(Recorder& recorder, Purpose purpose)
    : m_recorder(recorder), m_outerPurpose(std::exchange(recorder.m_purpose, purpose)), m_first(recorder.mark()) {
    ++recorder.m_recordings;
}

Recording::~Recording() {
    for (const Event& event : m_recorder.since(m_first))
        m_recorder.addBackground(event);
    m_recorder.m_events.resize(m_first);
    m_recorder.m_purpose = m_outerPurpose;
    --m_recorder.m_recordings;
}

Trace Recording::finish() {
    const double ms = m_stopwatch.ms();
    const std::span<Event> events = m_recorder.since(m_first);
    Trace trace{m_stopwatch.startMs(),
                m_stopwatch.startMs() + ms,
                ms,
                {std::make_move_iterator(events.begin()), std::make_move_iterator(events.end())}};
    m_recorder.m_events.resize(m_first);
    if (m_recorder.m_purpose == Purpose::Background) {
        for (const Event& event : trace.events)
            m_recorder.addBackground(event);
    }
    return trace;
}

Timed::Timed(Recorder& recorder, Event::Kind kind, std::string_view name)
    : m_recorder(recorder), m_outerPurpose(recorder.m_purpose), m_event(Event::of(kind, name, nowMs())) {
    if (kind == Event::Kind::Analysis || kind == Event::Kind::Frame)
        recorder.m_purpose = Purpose::Helper;
}

Timed::~Timed() {
    m_event.ms = nowMs() - m_event.startMs;
    m_recorder.add(std::move(m_event));
    m_recorder.m_purpose = m_outerPurpose;
}

} // namespace umatscope
