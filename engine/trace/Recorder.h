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

    /// Waits for a queued launch, and gives it with its times. The device was busy with others until `busyUntilMs`.
    using Completion = std::function<Launch(double& busyUntilMs)>;
    /// Only a step's launches within a Recording may be queued, since its end waits for them.
    bool allowsQueueing() const { return m_recordings > 0 && m_purpose != Purpose::Helper; }
    /// For a launch that the device may not have run yet.
    void addQueued(Event event, Completion completion);
    /// For a launch that was waited for. Its time for those that were queued before it goes to them.
    void addAwaited(Launch launch, double startMs);
    /// Waits for all queued launches. If the latest event is one of them, the wait counts as its time.
    void settle();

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
    /// With their places among the events.
    std::vector<std::pair<std::size_t, Completion>> m_queued;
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

/// Records its own lifetime as an event. Within an analysis or a frame, the purpose is Helper. Those two and a download
/// first wait for the queued launches, whose time is not theirs.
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
