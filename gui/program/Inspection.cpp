#include "gui/program/Inspection.h"

#include "engine/watch/live/NoteReader.h"
#include "engine/watch/profile/Detours.h"

#include <ranges>

namespace umatscope {

Inspection::Inspection(Watch& watch, std::shared_ptr<const RunBefore> before)
    : m_watch(watch), m_before(std::move(before)) {
    connect(&watch, &Watch::changed, this, &Inspection::followRecord);
    connect(&watch, &Watch::selectionChanged, this, &Inspection::followSelection);
}

const Profile& Inspection::profile() const {
    static const Profile empty;
    return m_watch.summary() != nullptr ? m_watch.summary()->profile() : empty;
}

std::shared_ptr<const RunBefore> Inspection::asRunBefore() const {
    return std::make_shared<RunBefore>(
        RunBefore{profile().lines(), m_frames, m_call ? std::optional(profile().calls()[*m_call].line) : std::nullopt});
}

/// What is shown until the user picks a call, from the last frame: the line that was selected in the run before, or
/// else the latest launch, or else the line that has worked longest.
std::optional<std::size_t> Inspection::firstShownEvent() const {
    const std::deque<Event>& events = m_watch.events();
    if (m_frames.all.empty())
        return std::nullopt;
    const std::vector<std::uint64_t> calls = m_frames.callsOf(m_frames.all.size() - 1, profile());
    const auto lineOf = [&](std::uint64_t call) -> const Line& {
        return profile().lines()[profile().calls()[call].line];
    };
    const auto again = std::ranges::find_if(calls, [&](std::uint64_t call) {
        return m_before && m_before->selectedLine &&
               LineKey::of(m_before->lines[*m_before->selectedLine]) == LineKey::of(lineOf(call));
    });
    if (again != calls.end())
        return eventFor(*again);
    for (const std::uint64_t call : calls | std::views::reverse) {
        if (profile().calls()[call].launches == 0)
            continue;
        const std::vector<std::size_t> own = eventsOf(call);
        return *std::find_if(own.rbegin(), own.rend() - 1,
                             [&](std::size_t index) { return events[index].kind == Event::Kind::Launch; });
    }
    const auto workOf = [&](std::uint64_t call) { return doesNoWork(lineOf(call)) ? 0 : lineOf(call).hostMs; };
    return profile().calls()[std::ranges::max(calls, {}, workOf)].firstEvent;
}

void Inspection::followRecord() {
    m_frames = Frames(profile());
    m_firstShown = firstShownEvent();
    m_findings = m_watch.summary() != nullptr ? findingsOf(*m_watch.summary(), m_frames) : std::vector<Finding>();
    m_lines = rankedLines(profile(), m_frames, m_watch.isComplete() ? m_before.get() : nullptr);
    m_pictures.clear();
    for (const CallPicture& picture : m_watch.snapshot().pictures) {
        if (const auto owner =
                m_watch.isComplete() ? profile().callAt(picture.process, picture.thread, picture.atMs) : std::nullopt)
            m_pictures.emplace(*owner, &picture);
    }
    emit changed();

    const auto first = std::ranges::find_if_not(m_findings, &Finding::isAboutCompiling);
    if (m_watch.isComplete() && !m_watch.selected() && !m_pictures.empty())
        lookBackAt(m_pictures.begin()->first);
    else if (m_watch.isComplete() && !m_watch.selected() && first != m_findings.end())
        selectFinding(*first);
    else
        followSelection();
}

std::optional<std::uint64_t> Inspection::callOf(std::size_t event) const {
    // Other threads' calls can lie between an event and the start of its own.
    const std::deque<Call>& calls = profile().calls();
    const Event& picked = m_watch.events()[event];
    for (auto call = std::ranges::upper_bound(calls, event, {}, &Call::firstEvent); call-- != calls.begin();) {
        if (const Event& first = m_watch.events()[call->firstEvent];
            first.thread == picked.thread && first.process == picked.process)
            return call - calls.begin();
    }
    return std::nullopt;
}

/// The call that has the same place among its line's in the latest frame that has one.
std::uint64_t Inspection::latestLike(std::uint64_t call) const {
    constexpr std::size_t mostFrames = 30;
    const std::optional<std::size_t> own = m_frames.frameOf(call, profile());
    const auto ofItsLine = [&](std::size_t frame) {
        std::vector<std::uint64_t> calls = m_frames.callsOf(frame, profile());
        std::erase_if(calls,
                      [&](std::uint64_t each) { return profile().calls()[each].line != profile().calls()[call].line; });
        return calls;
    };
    const auto ordinal =
        own ? std::ranges::count_if(ofItsLine(*own), [call](std::uint64_t each) { return each < call; }) : 0;
    for (std::size_t back = 1; m_frames.hasLoop && back <= std::min(mostFrames, m_frames.all.size()); ++back) {
        if (const std::vector<std::uint64_t> calls = ofItsLine(m_frames.all.size() - back); ordinal < std::ssize(calls))
            return calls[ordinal];
    }
    return m_call && profile().calls()[*m_call].line == profile().calls()[call].line ? std::max(call, *m_call) : call;
}

bool Inspection::isLookingBack() const {
    return m_watch.selected() && m_watch.selected() != m_followed && m_frames.hasLoop && frame();
}

void Inspection::followSelection() {
    m_event = m_watch.selected() ? m_watch.selected() : m_firstShown;
    std::optional<std::uint64_t> call = m_event ? callOf(*m_event) : std::nullopt;
    if (call && m_followed && m_event == m_followed && m_frames.hasLoop)
        m_event = eventFor(call.emplace(latestLike(*call)));
    m_call = call;
    emit selectionChanged();
}

std::vector<CallGroup> Inspection::neighbours() const {
    const bool isBeforeLoop = m_call && !m_frames.all.empty() && *m_call < m_frames.all.front().firstCall;
    const bool joins = m_watch.isLive() && m_frames.hasLoop && (frame() || isBeforeLoop);
    std::vector<CallGroup> groups;
    for (const Line& line : profile().lines()) {
        const std::uint64_t call = m_call && profile().calls()[*m_call].line == line.index ? *m_call : line.firstCall;
        if (m_call && call < profile().calls().size() &&
            (joins ? call < m_frames.all.front().firstCall &&
                         (call == m_call || line.lastCall < m_frames.all.front().firstCall)
                   : !frame() && !m_frames.frameOf(call, profile())))
            groups.push_back({call, 1, profile().calls()[call].ms()});
    }
    if (joins || frame())
        std::ranges::copy(m_frames.groupsOf(frame().value_or(m_frames.all.size() - 1), profile()),
                          std::back_inserter(groups));
    return groups;
}

std::ptrdiff_t Inspection::placeAmong(const std::vector<CallGroup>& groups) const {
    const std::deque<Call>& calls = profile().calls();
    return std::ranges::find_if(groups,
                                [&](const CallGroup& group) {
                                    return m_call && (group.count > 1 ? calls[group.first].line == calls[*m_call].line
                                                                      : group.first == *m_call);
                                }) -
           groups.begin();
}

std::vector<std::size_t> Inspection::eventsOf(std::uint64_t call) const {
    const std::deque<Event>& events = m_watch.events();
    std::vector<std::size_t> own{profile().calls().at(call).firstEvent};
    const Event& first = events[own.front()];
    for (std::size_t index = own.front() + 1; index < events.size() && first.call != 0; ++index) {
        if (events[index].thread != first.thread || events[index].process != first.process)
            continue;
        if (events[index].call != first.call)
            break;
        own.push_back(index);
    }
    return own;
}

std::vector<const CallPicture*> Inspection::picturesOf(std::uint64_t call) const {
    std::vector<const CallPicture*> pictures;
    for (auto [picture, end] = m_pictures.equal_range(call); picture != end; ++picture)
        pictures.push_back(picture->second);
    return pictures;
}

/// The launch whose program was farthest away speaks for the call.
std::size_t Inspection::eventFor(std::uint64_t call) const {
    return std::ranges::max(eventsOf(call), {}, [this](std::size_t index) {
        const Event& event = m_watch.events()[index];
        return std::tuple(event.hasFailed(), event.kind == Event::Kind::Launch, event.origin);
    });
}

void Inspection::select(std::uint64_t call, bool follows) {
    if (call >= profile().calls().size())
        return;
    const std::size_t event = eventFor(call);
    m_followed = follows && m_watch.isLive() ? std::optional(event) : std::nullopt;
    m_watch.selected() == event ? followSelection() : m_watch.select(event);
}

void Inspection::selectCall(std::uint64_t call) {
    select(call, !isLookingBack());
}

void Inspection::lookBackAt(std::uint64_t call) {
    select(call, false);
}

void Inspection::followLatest() {
    if (m_call && (!m_followed || m_watch.selected() != m_followed))
        select(*m_call, true);
}

bool Inspection::selectLineIn(std::size_t frame, const Line& line) {
    for (const std::uint64_t call : m_frames.callsOf(frame, profile())) {
        if (&profile().lines()[profile().calls()[call].line] == &line) {
            lookBackAt(call);
            return true;
        }
    }
    return false;
}

void Inspection::selectFrame(std::size_t frame) {
    if (frame < m_frames.all.size() &&
        !(m_call && selectLineIn(frame, profile().lines()[profile().calls()[*m_call].line])))
        lookBackAt(m_frames.all[frame].firstCall);
}

void Inspection::selectLine(const Line& line) {
    const auto pictured = m_pictures.empty() ? frame() : m_frames.frameOf(m_pictures.begin()->first, profile());
    const bool follows = m_watch.isLive() && m_pictures.empty() && !isLookingBack();
    if (follows || !pictured || !selectLineIn(*pictured, line))
        selectCall(line.lastCall);
}

void Inspection::selectFinding(const Finding& finding) {
    if ((m_watch.isLive() || !m_pictures.empty()) && !finding.isAboutCompiling() &&
        finding.occurrences.count == finding.line->calls)
        selectLine(*finding.line);
    else
        lookBackAt(finding.occurrences.call);
}

void Inspection::selectNeighbour(int direction) {
    if (const std::vector<CallGroup> groups = neighbours(); !groups.empty())
        selectCall(groups[std::clamp<std::ptrdiff_t>(placeAmong(groups) + direction, 0, std::ssize(groups) - 1)].first);
}

} // namespace umatscope
