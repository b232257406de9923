#include "engine/platform/Link.h"

#include "engine/platform/Error.h"

#include <array>
#include <cstring>
#include <poll.h>
#include <sys/socket.h>

namespace umatscope {
namespace {

struct alignas(cmsghdr) Control {
    std::array<char, CMSG_SPACE(Link::mostFiles * sizeof(int))> bytes{};
};

/// Calls `transfer` until it is not interrupted by a signal.
template <class Transfer>
ssize_t persist(const Transfer& transfer) {
    ssize_t result = transfer();
    while (result < 0 && errno == EINTR)
        result = transfer();
    return result;
}

} // namespace

std::pair<Link, Handle> Link::forChild() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw Error("cannot connect two processes: " + systemErrorText());
    return {Link(Handle(ends[0])), Handle(ends[1])};
}

Link Link::toParent() {
    return Link(Handle(childsStream));
}

bool Link::send(std::string_view bytes, const std::vector<int>& files) const {
    const std::uint64_t length = bytes.size();
    std::string framed = std::string(reinterpret_cast<const char*>(&length), sizeof(length)).append(bytes);
    iovec rest{framed.data(), framed.size()};
    Control control;
    msghdr message{.msg_iov = &rest, .msg_iovlen = 1};
    if (const std::size_t size = std::min(files.size(), Link::mostFiles) * sizeof(int); size > 0) {
        message.msg_control = control.bytes.data();
        message.msg_controllen = CMSG_SPACE(size);
        cmsghdr* header = CMSG_FIRSTHDR(&message);
        header->cmsg_len = CMSG_LEN(size);
        header->cmsg_level = SOL_SOCKET;
        header->cmsg_type = SCM_RIGHTS;
        std::memcpy(CMSG_DATA(header), files.data(), size);
    }
    while (rest.iov_len > 0) {
        const ssize_t sent = persist([&] { return sendmsg(m_socket.get(), &message, MSG_NOSIGNAL); });
        if (sent <= 0)
            return false;
        rest = {static_cast<char*>(rest.iov_base) + sent, rest.iov_len - sent};
        message.msg_controllen = 0;
    }
    return true;
}

bool Link::waitForMessage(std::chrono::milliseconds patience) const {
    pollfd watched{m_socket.get(), POLLIN, 0};
    return poll(&watched, 1, static_cast<int>(patience.count())) > 0;
}

std::optional<Link::Message> Link::receive() const {
    std::uint64_t length = 0;
    iovec prefix{&length, sizeof(length)};
    Control control;
    msghdr message{.msg_iov = &prefix,
                   .msg_iovlen = 1,
                   .msg_control = control.bytes.data(),
                   .msg_controllen = control.bytes.size()};
    if (persist([&] { return recvmsg(m_socket.get(), &message, MSG_WAITALL | MSG_CMSG_CLOEXEC); }) != sizeof(length))
        return std::nullopt;

    Message received;
    if (const cmsghdr* header = CMSG_FIRSTHDR(&message)) {
        for (std::size_t at = 0; at < header->cmsg_len - CMSG_LEN(0); at += sizeof(int)) {
            int number = -1;
            std::memcpy(&number, CMSG_DATA(header) + at, sizeof(int));
            received.files.emplace_back(number);
        }
    }
    if (length > mostBytes)
        return std::nullopt;
    received.bytes.resize(length);
    for (std::size_t have = 0; have < length;) {
        const ssize_t got =
            persist([&] { return recv(m_socket.get(), received.bytes.data() + have, length - have, 0); });
        if (got <= 0)
            return std::nullopt;
        have += got;
    }
    return received;
}

} // namespace umatscope
