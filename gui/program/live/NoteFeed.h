#pragma once

#include "engine/watch/WatchFolder.h"
#include "engine/watch/live/NoteReader.h"

#include <QObject>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace umatscope {

/// Reads the notes of a running program on a thread of its own, and hands them to its owner's thread. While that is
/// busy the notes wait in their folder, where newer ones replace them.
class NoteFeed : public QObject {
public:
    using Receiver = std::function<void(NotedCall&)>;

    /// Throws Error if the folder has no room for the orders.
    NoteFeed(const WatchFolder& folder, Receiver receive);

private:
    void follow(const std::stop_token& stop);
    void receiveOldest();

    const OrderBoard& m_board;
    NoteReader m_reader;
    Receiver m_receive;
    std::mutex m_mutex;
    std::condition_variable_any m_gotRoom;
    std::deque<NotedCall> m_handedOver;
    std::jthread m_thread;
};

} // namespace umatscope
