#pragma once

#include "engine/platform/Handle.h"

#include <chrono>
#include <optional>
#include <vector>

namespace umatscope {

/// One end of a connection between two processes. It carries whole messages, with handles attached.
class Link {
public:
    struct Message {
        std::string bytes;
        std::vector<Handle> files;
    };

    /// The stream that a child process gets its end as. See Spawn.
    static constexpr int childsStream = 3;

    /// In one message.
    static constexpr std::size_t mostFiles = 16;
    static constexpr std::uint64_t mostBytes = std::uint64_t{2} << 30;

    /// Our end, and that for a child. Throws Error.
    static std::pair<Link, Handle> forChild();
    static Link toParent();

    /// Tells whether the other end was still there.
    bool send(std::string_view bytes, const std::vector<int>& files = {}) const;

    /// Whether `receive` has something to say within that time, be it that the other end is gone.
    bool waitForMessage(std::chrono::milliseconds patience) const;

    /// Nothing once the other end is gone, or has sent nonsense.
    std::optional<Message> receive() const;

private:
    explicit Link(Handle socket) : m_socket(std::move(socket)) {}

    Handle m_socket;
};

} // namespace umatscope
