#include "engine/platform/Streams.h"

#include "engine/platform/Error.h"

#include <array>
#include <fcntl.h>
#include <filesystem>
#include <sys/ioctl.h>
#include <unistd.h>

namespace umatscope {

bool namesStandardOutput(const std::string& name) {
    return name == "-" || name == "/dev/stdout" || name == "/dev/fd/1";
}

bool isTerminal(int stream) {
    return isatty(stream) != 0;
}

std::optional<int> columnsOf(int stream) {
    winsize terminal{};
    if (ioctl(stream, TIOCGWINSZ, &terminal) != 0)
        return std::nullopt;
    return terminal.ws_col > 0 ? terminal.ws_col : 80;
}

bool areStreamsJoined() {
    std::error_code missing;
    return std::filesystem::equivalent("/proc/self/fd/1", "/proc/self/fd/2", missing) ||
           (isTerminal(standardOutput) && isTerminal(standardError));
}

OutputSwitch::OutputSwitch()
    : m_output(fcntl(standardOutput, F_DUPFD_CLOEXEC, 0)), m_nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC)) {}

void OutputSwitch::set(bool isOn) const {
    dup2((isOn ? m_output : m_nowhere).get(), standardOutput);
}

// Writes can leave half of each of a pipe's pages empty.
LossyPipe::LossyPipe(std::size_t bytes) : m_capacity(2 * bytes) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0)
        throw Error("cannot make a pipe: " + systemErrorText());
    m_readingEnd = Handle(ends[0]);
    m_writingEnd = Handle(ends[1]);
    fcntl(m_readingEnd.get(), F_SETPIPE_SZ, m_capacity);
}

std::string LossyPipe::take() const {
    std::string text;
    std::array<char, 4096> piece{};
    for (ssize_t count = 0;
         text.size() <= m_capacity && (count = read(m_readingEnd.get(), piece.data(), piece.size())) > 0;)
        text.append(piece.data(), count);
    return text;
}

} // namespace umatscope
