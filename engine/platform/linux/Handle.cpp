#include "engine/platform/Handle.h"

#include <poll.h>
#include <system_error>
#include <unistd.h>

namespace umatscope {

Handle::~Handle() {
    if (m_number >= 0)
        close(m_number);
}

std::string systemErrorText() {
    return std::generic_category().message(errno);
}

bool writeAll(int handle, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(handle, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR && errno != EAGAIN)
            return false;
        if (pollfd watched{handle, POLLOUT, 0}; written < 0)
            poll(&watched, 1, -1);
        else
            bytes.remove_prefix(written);
    }
    return true;
}

} // namespace umatscope
