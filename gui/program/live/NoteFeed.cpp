#include "gui/program/live/NoteFeed.h"

#include "engine/base/Stopwatch.h"

namespace umatscope {

NoteFeed::NoteFeed(const WatchFolder& folder, Receiver receive)
    : m_board(folder.board()), m_reader(folder.notes()), m_receive(std::move(receive)),
      m_thread([this](const std::stop_token& stop) { follow(stop); }) {}

void NoteFeed::follow(const std::stop_token& stop) {
    constexpr int mostHandedOver = 8;
    constexpr double idleMs = 5000;
    std::uint64_t seen = 0;
    for (Stopwatch quiet; !stop.stop_requested();) {
        if (const std::uint64_t ended = m_board.endedNotes(); std::exchange(seen, ended) == ended) {
            std::this_thread::sleep_for(std::chrono::milliseconds(quiet.ms() > idleMs ? 20 : 1));
            continue;
        }
        quiet = {};
        for (const Path& file : m_reader.waiting()) {
            while (m_handedOver >= mostHandedOver && !stop.stop_requested())
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            std::optional<NotedCall> call = stop.stop_requested() ? std::nullopt : m_reader.take(file);
            if (!call)
                continue;
            ++m_handedOver;
            QMetaObject::invokeMethod(
                this,
                [this, held = std::make_shared<NotedCall>(std::move(*call))] {
                    --m_handedOver;
                    m_receive(*held);
                },
                Qt::QueuedConnection);
        }
    }
}

} // namespace umatscope
