#include "gui/program/live/PictureStore.h"

namespace umatscope {

const PictureStore::Track* PictureStore::find(const CardKey& card) const {
    const auto track = m_tracks.find(card);
    return track != m_tracks.end() ? &track->second : nullptr;
}

void PictureStore::setThumbnail(const CardKey& card, CallView thumbnail) {
    m_tracks[card].thumbnail = std::make_shared<const CallView>(std::move(thumbnail));
}

void PictureStore::add(const CardKey& card, NotedCall& call) {
    Track& track = m_tracks[card];
    const auto view = std::make_shared<const CallView>(std::move(call.view));
    const bool isRepeat = call.note.isRepeat != 0;
    Moment moment = isRepeat ? track.kept
                             : Moment{call.note.process, static_cast<std::uint32_t>(call.note.start.thread),
                                      call.note.start.startMs};
    std::tie(moment.isRepeat, moment.measure, moment.view) = std::tuple(isRepeat, call.measure, view);

    const auto isSameCall = [&](const Moment& other) { return other.atMs == moment.atMs; };
    const auto drop = [this](const Moment& dropped) {
        if (const auto held = std::ranges::find(m_held, dropped.view.lock(), &Held::view); held != m_held.end()) {
            m_bytes -= held->bytes;
            m_held.erase(held);
        }
    };
    if (isRepeat) {
        drop(track.kept);
        std::ranges::replace_if(track.history, isSameCall, moment);
    } else {
        track.history.push_back(moment);
    }
    if (track.history.size() > mostMoments) {
        drop(track.history.front());
        track.history.pop_front();
    }
    if (isRepeat || call.note.extent == CallNote::Extent::Whole)
        track.kept = moment;
    track.latest = moment;
    m_bytes += m_held.emplace_back(Held{view, &track, view->bytes()}).bytes;
    makeRoom();
}

void PictureStore::makeRoom() {
    const std::size_t room = budget - std::min(m_recordBytes, budget / 4 * 3);
    while (m_bytes > room && m_held.size() > 1) {
        auto oldest =
            std::ranges::find_if(m_held, [](const Held& held) { return held.track->latest.view.lock() != held.view; });
        if (oldest == m_held.end())
            oldest = m_held.begin();
        m_bytes -= oldest->bytes;
        m_held.erase(oldest);
    }
}

} // namespace umatscope
