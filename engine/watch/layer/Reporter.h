#pragma once

#include "engine/watch/Messages.h"
#include "engine/watch/Ring.h"

#include <mutex>

namespace umatscope {

/// Where this process leaves its files for the watch. It is empty if nobody watches.
const std::string& spoolFolder();

/// Writes this process's messages to a spool of its own. If that cannot be made, the process runs unwatched.
class Reporter {
public:
    static Reporter& instance();
    /// For the child of a fork, which has neither its parent's spool nor its threads.
    static void startAfresh();

    /// Makes the spool now rather than at the first message, which shows the collector that OpenCL has been loaded.
    void open();

    /// The number for the call's further messages, or 0 if the collector lags too far behind to take it.
    template <class Message>
    std::uint64_t begin(const CallStart& start, const Message& message) {
        const std::uint64_t number = ++m_calls;
        ByteWriter writer = opening(Message::kind, number);
        CallStart::fields(start, writer);
        Message::fields(message, writer);
        // Builds and the ends of calls keep some room, since later launches cannot be explained without them.
        return push(writer.bytes(), Message::kind == MessageKind::Build ? Ring::capacity / 4 : Ring::capacity / 2)
                   ? number
                   : 0;
    }

    template <class Message>
    void send(std::uint64_t number, const Message& message) {
        ByteWriter writer = opening(Message::kind, number);
        Message::fields(message, writer);
        push(writer.bytes(), 0);
    }

private:
    static ByteWriter opening(MessageKind kind, std::uint64_t number);
    bool push(std::string_view message, std::size_t spare);

    std::once_flag m_opened;
    Ring* m_ring = nullptr;
    std::mutex m_mutex;
    std::atomic<std::uint64_t> m_calls = 0;
};

} // namespace umatscope
