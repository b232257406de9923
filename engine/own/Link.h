#pragma once

#include "engine/base/Files.h"

#include <chrono>
#include <vector>

namespace umatscope {

/// One end of a socket pair that carries whole messages, with file descriptors attached.
class Link {
public:
    struct Message {
        std::string bytes;
        std::vector<Descriptor> files;
    };

    explicit Link(Descriptor socket) : m_socket(std::move(socket)) {}

    /// Tells whether the other end was still there.
    bool send(std::string_view bytes, const std::vector<int>& files = {}) const;

    /// Whether `receive` has something to say within that time, be it that the other end is gone.
    bool waitForMessage(std::chrono::milliseconds patience) const;

    /// Nothing once the other end is gone, or has sent nonsense.
    std::optional<Message> receive() const;

private:
    Descriptor m_socket;
};

} // namespace umatscope
