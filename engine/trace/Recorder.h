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

    /// Gives a queued launch its times, once it has ended. The device was busy with others until `busyUntilMs`.
    using Completion = std::function<void(Launch& launch, double& busyUntilMs)>;
    /// Only a step's launches within a Recording may be queued, since its end waits for them.
    bool allowsQueueing() const { return m_recordings > 0 && m_waitingScopes == 0; }
    /// `wait` returns once the latest queued command has ended. The queue keeps its order, so all have ended then.
    void noteLastCommand(std::function<void()> wait) { m_waitForLast = std::move(wait); }
    /// For a launch that the device may not have run yet.
    void addQueued(Launch launch, double startMs, Completion completion);
    /// For a launch that was waited for. Its time for those that were queued before it goes to them.
    void addAwaited(Launch launch, double startMs);
    /// Waits once for all that is queued, and gives the launches their times.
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
    friend class Helping;

    std::vector<Event> m_events;
    std::vector<Event> m_background;
    /// With their places among the events.
    std::vector<std::pair<std::size_t, Completion>> m_queued;
    Purpose m_purpose = Purpose::Chain;
    int m_recordings = 0;
    int m_waitingScopes = 0;
    std::function<void()> m_waitForLast;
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

/// What happens in its lifetime is a helper's work.
class Helping {
public:
    /// Unless launches may be queued, it waits for the earlier ones, and each of its own is waited for.
    enum class Launches : bool { Awaited, Queued };

    explicit Helping(Recorder& recorder, Launches launches = Launches::Awaited);
    Helping(const Helping&) = delete;
    Helping& operator=(const Helping&) = delete;
    ~Helping();

private:
    Recorder& m_recorder;
    Purpose m_outerPurpose;
    int m_outerScopes;
};

/// Records its own lifetime as an event. An analysis and a frame are a helper's work. Those two and a download first
/// wait for the queued launches, whose time is not theirs.
class Timed {
public:
    Timed(Recorder& recorder, Event::Kind kind, std::string_view name,
          Helping::Launches launches = Helping::Launches::Awaited);
    Timed(const Timed&) = delete;
    Timed& operator=(const Timed&) = delete;
    ~Timed();

private:
    Recorder& m_recorder;
    std::optional<Helping> m_helping;
    Event m_event;
};

} // namespace umatscope
