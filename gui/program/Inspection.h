#pragma once

#include "gui/core/text/WatchText.h"
#include "gui/program/Watch.h"

namespace umatscope {

/// What the Program workspace makes of a watch: its frames, its findings, and the call that is looked at.
class Inspection : public QObject {
    Q_OBJECT

public:
    Inspection(Watch& watch, std::shared_ptr<const RunBefore> before);

    Watch& watch() const { return m_watch; }
    /// It is empty until the record has been opened.
    const Profile& profile() const;
    const Frames& frames() const { return m_frames; }
    const std::vector<Finding>& findings() const { return m_findings; }
    /// Null for a first run.
    const std::shared_ptr<const RunBefore>& before() const { return m_before; }
    std::shared_ptr<const RunBefore> asRunBefore() const;
    const std::vector<LinePair>& lines() const { return m_lines; }

    /// The picked event, or else one of the latest finished frame, and the call and the frame that it belongs to.
    std::optional<std::size_t> pickedEvent() const { return m_event; }
    std::optional<std::uint64_t> call() const { return m_call; }
    std::optional<std::size_t> frame() const { return m_call ? m_frames.frameOf(*m_call, profile()) : std::nullopt; }
    /// The calls of that frame. For a call outside the loop, the first from each line that is outside too. A live watch
    /// puts those from before the loop in front of the frame's.
    std::vector<CallGroup> neighbours() const;
    /// The place of the group that holds the call which is looked at.
    std::ptrdiff_t placeAmong(const std::vector<CallGroup>& groups) const;

    /// The indices of a call's events.
    std::vector<std::size_t> eventsOf(std::uint64_t call) const;
    std::vector<const CallPicture*> picturesOf(std::uint64_t call) const;

    /// In a live watch the selection follows its line from frame to frame, unless the user has gone back to one call.
    bool isLookingBack() const;
    void lookBackAt(std::uint64_t call);
    void followLatest();

    /// It keeps following or looking back.
    void selectCall(std::uint64_t call);
    /// It stays on the same line where that frame has it.
    void selectFrame(std::size_t frame);
    /// In the frame that has pictures, if the line ran in it.
    void selectLine(const Line& line);
    void selectFinding(const Finding& finding);
    void selectNeighbour(int direction);

signals:
    /// The record has grown.
    void changed();
    void selectionChanged();

private:
    void followRecord();
    void followSelection();
    std::optional<std::size_t> firstShownEvent() const;
    std::size_t eventFor(std::uint64_t call) const;
    std::optional<std::uint64_t> callOf(std::size_t event) const;
    std::uint64_t latestLike(std::uint64_t call) const;
    void select(std::uint64_t call, bool follows);
    bool selectLineIn(std::size_t frame, const Line& line);

    Watch& m_watch;
    std::shared_ptr<const RunBefore> m_before;
    Frames m_frames;
    std::vector<Finding> m_findings;
    std::vector<LinePair> m_lines;
    std::multimap<std::uint64_t, const CallPicture*> m_pictures;
    std::optional<std::size_t> m_firstShown;

    std::optional<std::size_t> m_event;
    std::optional<std::uint64_t> m_call;
    /// The event that was picked so as to follow its line. Any other pick looks back.
    std::optional<std::size_t> m_followed;
};

} // namespace umatscope
