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

void Recorder::addQueued(Launch launch, double startMs, Completion completion) {
    m_queued.emplace_back(mark(), std::move(completion));
    add(Event::of(std::move(launch), startMs));
}

void Recorder::addAwaited(Launch launch, double startMs) {
    if (m_queued.empty()) {
        add(Event::of(std::move(launch), startMs));
        return;
    }
    const double endMs = startMs + launch.hostMs;
    addQueued(std::move(launch), startMs, [=](Launch& ended, double& busyUntilMs) {
        ended.hostMs = std::max(ended.kernelMs, endMs - std::max(startMs, std::exchange(busyUntilMs, endMs)));
    });
}

void Recorder::settle() {
    if (m_queued.empty() && !m_waitForLast)
        return;
    const Stopwatch waiting;
    if (const std::function<void()> wait = std::exchange(m_waitForLast, {}))
        wait();
    double busyUntilMs = 0;
    for (const auto& [place, completion] : std::exchange(m_queued, {})) {
        Event& event = m_events[place];
        auto& launch = std::get<Launch>(event.amendFacts().details);
        completion(launch, busyUntilMs);
        event.deviceMs = static_cast<float>(launch.kernelMs);
        event.deviceDelayMs = static_cast<float>(std::max(0.0, busyUntilMs - launch.kernelMs - event.startMs));
    }
    add(Event::of(Event::Kind::Launch, "wait for the kernels", waiting.startMs(), waiting.ms()));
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
    std::erase_if(m_recorder.m_queued, [this](const auto& queued) { return queued.first >= m_first; });
    for (const Event& event : m_recorder.since(m_first))
        m_recorder.addBackground(event);
    m_recorder.m_events.resize(m_first);
    m_recorder.m_purpose = m_outerPurpose;
    if (--m_recorder.m_recordings == 0)
        m_recorder.m_waitForLast = nullptr;
}

Trace Recording::finish() {
    m_recorder.settle();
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

Helping::Helping(Recorder& recorder, Launches launches)
    : m_recorder(recorder), m_outerPurpose(recorder.m_purpose), m_outerScopes(recorder.m_waitingScopes) {
    if (launches == Launches::Awaited) {
        recorder.settle();
        ++recorder.m_waitingScopes;
    }
    recorder.m_purpose = Purpose::Helper;
}

Helping::~Helping() {
    m_recorder.m_purpose = m_outerPurpose;
    m_recorder.m_waitingScopes = m_outerScopes;
}

Timed::Timed(Recorder& recorder, Event::Kind kind, std::string_view name, Helping::Launches launches)
    : m_recorder(recorder) {
    if (kind == Event::Kind::Analysis || kind == Event::Kind::Frame)
        m_helping.emplace(recorder, launches);
    else if (kind == Event::Kind::Download)
        recorder.settle();
    m_event = Event::of(kind, name, nowMs());
}

Timed::~Timed() {
    m_event.ms = nowMs() - m_event.startMs;
    m_recorder.add(std::move(m_event));
}

} // namespace umatscope
