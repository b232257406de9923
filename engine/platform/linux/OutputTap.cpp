#include "engine/platform/OutputTap.h"

#include "engine/platform/Error.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace umatscope {
namespace {

/// Our end, and the program's.
std::pair<Handle, Handle> openTerminal(int like) {
    Handle ours(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
    if (!ours || unlockpt(ours.get()) != 0)
        return {Handle(), Handle()};
    Handle theirs(open(ptsname(ours.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
    termios modes{};
    tcgetattr(theirs.get(), &modes);
    cfmakeraw(&modes);
    tcsetattr(theirs.get(), TCSANOW, &modes);
    winsize size{24, 100};
    ioctl(like, TIOCGWINSZ, &size);
    ioctl(theirs.get(), TIOCSWINSZ, &size);
    return {std::move(ours), std::move(theirs)};
}

std::pair<Handle, Handle> openPipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        return {Handle(), Handle()};
    return {Handle(ends[0]), Handle(ends[1])};
}

} // namespace

OutputTap::OutputTap(int stream, const Path& copy, bool asTerminal)
    : m_stream(stream), m_copy(open(copy.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) {
    std::tie(m_ourEnd, m_programsEnd) = asTerminal ? openTerminal(stream) : openPipe();
    if (!m_copy || !m_programsEnd)
        throw Error("cannot pass on the program's output: " + systemErrorText());
    m_thread = std::jthread([this](const std::stop_token& stop) { relay(stop); });
}

void OutputTap::relay(const std::stop_token& stop) {
    std::string buffer(std::size_t{1} << 16, '\0');
    for (pollfd watched{m_ourEnd.get(), POLLIN, 0}; !stop.stop_requested();) {
        if (poll(&watched, 1, 50) <= 0)
            continue;
        const ssize_t count = read(m_ourEnd.get(), buffer.data(), buffer.size());
        const std::string_view bytes(buffer.data(), std::max<ssize_t>(count, 0));
        if (bytes.empty() || !writeAll(m_stream, bytes))
            break;
        writeAll(m_copy.get(), bytes);
        // Old output gives its room on the disk back.
        constexpr auto kept = static_cast<off_t>(keptOutputBytes);
        if (const off_t end = lseek(m_copy.get(), 0, SEEK_CUR); end / kept > std::max<off_t>(2, (end - count) / kept))
            fallocate(m_copy.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, end - 2 * kept);
    }
    // If our stream has closed, the program now finds its own closed, as it would have without us.
    m_ourEnd = Handle();
    m_isDone = true;
}

} // namespace umatscope
