#include "gui/program/live/NoteFeed.h"

#include "engine/base/Stopwatch.h"

namespace umatscope {

NoteFeed::NoteFeed(const WatchFolder& folder, Receiver receive)
    : m_board(folder.board()), m_reader(folder.notes()), m_receive(std::move(receive)),
      m_thread([this](const std::stop_token& stop) { follow(stop); }) {}

void NoteFeed::follow(const std::stop_token& stop) {
    constexpr std::size_t mostHandedOver = 8;
    constexpr double idleMs = 5000;
    std::uint64_t seen = 0;
    for (Stopwatch quiet; !stop.stop_requested();) {
        if (const std::uint64_t ended = m_board.endedNotes(); std::exchange(seen, ended) == ended) {
            std::this_thread::sleep_for(std::chrono::milliseconds(quiet.ms() > idleMs ? 20 : 1));
            continue;
        }
        quiet = {};
        for (const Path& file : m_reader.waiting()) {
            std::optional<NotedCall> call = stop.stop_requested() ? std::nullopt : m_reader.take(file);
            if (!call)
                continue;
            std::unique_lock lock(m_mutex);
            m_handedOver.push_back(std::move(*call));
            QMetaObject::invokeMethod(this, &NoteFeed::receiveOldest, Qt::QueuedConnection);
            m_gotRoom.wait(lock, stop, [&] { return m_handedOver.size() < mostHandedOver; });
        }
    }
}

void NoteFeed::receiveOldest() {
    std::unique_lock lock(m_mutex);
    NotedCall call = std::move(m_handedOver.front());
    m_handedOver.pop_front();
    lock.unlock();
    m_gotRoom.notify_one();
    m_receive(call);
}

} // namespace umatscope
