#pragma once

#include "engine/base/Stopwatch.h"
#include "engine/trace/Trace.h"

#include <functional>

namespace umatscope {

/// Collects the events of one thread. Outside a Recording it keeps only the costly ones.
class Recorder {
public:
    /// Gives the event the current purpose.
    void add(Event event);

    Purpose purpose() const { return m_purpose; }

    /// A place in the running Recording, and the events after such a place.
    std::size_t mark() const { return m_events.size(); }
    std::span<Event> since(std::size_t mark) { return std::span(m_events).subspan(mark); }

    /// The costly events that are in no Trace of the chain: those of sweeps, of failed runs and of storing.
    std::vector<Event> takeBackground();
    void addBackground(const Event& event);

    /// Long work tells what share of it is done, to whoever listens.
    void listenToProgress(std::function<void(double)> listener) { m_onProgress = std::move(listener); }
    void noteProgress(double share) const { m_onProgress(share); }

private:
    friend class Recording;
    friend class Timed;

    std::vector<Event> m_events;
    std::vector<Event> m_background;
    Purpose m_purpose = Purpose::Chain;
    int m_recordings = 0;
    std::function<void(double)> m_onProgress = [](double) {};
};

/// Makes a Trace of what happens from its construction to `finish`.
class Recording {
public:
    Recording(Recorder& recorder, Purpose purpose);
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording();

    Trace finish();

private:
    Recorder& m_recorder;
    Purpose m_outerPurpose;
    std::size_t m_first;
    Stopwatch m_stopwatch;
};

/// Records its own lifetime as an event. Within an analysis or a frame, the purpose is Helper.
class Timed {
public:
    Timed(Recorder& recorder, Event::Kind kind, std::string_view name);
    Timed(const Timed&) = delete;
    Timed& operator=(const Timed&) = delete;
    ~Timed();

private:
    Recorder& m_recorder;
    Purpose m_outerPurpose;
    Event m_event;
};

} // namespace umatscope
