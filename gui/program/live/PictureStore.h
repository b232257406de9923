#pragma once

#include "engine/watch/live/NoteReader.h"

#include <deque>

namespace umatscope {

/// A card of the strip from frame to frame: a line, and which of a frame's calls from that line it is.
struct CardKey {
    LineKey line;
    std::uint32_t ordinal = 0;

    auto operator<=>(const CardKey&) const = default;
};

/// One call whose pictures have come.
struct Moment {
    std::uint32_t process = 0;
    std::uint32_t thread = 0;
    /// Within the call, by nowMs().
    double atMs = 0;
    /// Its pictures are those of a repeat with the user's values.
    bool isRepeat = false;
    CallMeasure measure;
    /// It is gone once the budget has needed its room.
    std::weak_ptr<const CallView> view;
};

/// Keeps the latest pictures of each card within a budget. The oldest go first, and a card's newest go last.
class PictureStore {
public:
    static constexpr std::size_t budget = std::size_t{512} << 20;
    static constexpr std::size_t mostMoments = 1000;

    struct Track {
        std::deque<Moment> history;
        Moment latest;
        /// The call that the program has kept for repeats.
        Moment kept;
        std::shared_ptr<const CallView> thumbnail;
    };

    /// Null for a card of which nothing has come.
    const Track* find(const CardKey& card) const;
    void setThumbnail(const CardKey& card, CallView thumbnail);
    /// Takes the call's view. A repeat's takes the place of the one that it repeats.
    void add(const CardKey& card, NotedCall& call);
    /// The record grows in memory too, so its bytes count against three quarters of the budget.
    void setRecordBytes(std::size_t bytes) { m_recordBytes = bytes; }
    std::size_t bytes() const { return m_bytes; }

private:
    struct Held {
        std::shared_ptr<const CallView> view;
        const Track* track = nullptr;
        std::size_t bytes = 0;
    };

    void makeRoom();

    std::map<CardKey, Track> m_tracks;
    std::deque<Held> m_held;
    std::size_t m_bytes = 0;
    std::size_t m_recordBytes = 0;
};

} // namespace umatscope
