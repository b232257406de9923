#include "engine/platform/Streams.h"

#include "engine/platform/Error.h"
#include "engine/platform/windows/Win32.h"

#include <algorithm>
#include <fcntl.h>
#include <io.h>

namespace umatscope {

bool namesStandardOutput(const std::string& name) {
    return name == "-" || name == "CON" || name == "con";
}

bool isTerminal(int stream) {
    return columnsOf(stream).has_value();
}

std::optional<int> columnsOf(int stream) {
    CONSOLE_SCREEN_BUFFER_INFO console{};
    if (GetConsoleScreenBufferInfo(nativeOf(stream), &console) == 0)
        return std::nullopt;
    return console.srWindow.Right - console.srWindow.Left + 1;
}

bool areStreamsJoined() {
    using Comparison = BOOL WINAPI(HANDLE, HANDLE);
    // MinGW's libraries do not import it.
    auto* const areSame = reinterpret_cast<Comparison*>(
        reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "CompareObjectHandles")));
    return (areSame != nullptr && areSame(nativeOf(standardOutput), nativeOf(standardError)) != 0) ||
           (isTerminal(standardOutput) && isTerminal(standardError));
}

OutputSwitch::OutputSwitch()
    : m_output(duplicate(nativeOf(standardOutput))), m_nowhere(openShared(L"NUL", GENERIC_WRITE, OPEN_EXISTING)) {}

void OutputSwitch::set(bool isOn) const {
    // The C library has a table of its own beside the system's.
    const int file = _open_osfhandle(duplicate(nativeOf(isOn ? m_output : m_nowhere)).release(), _O_BINARY);
    if (file >= 0 && file != standardOutput) {
        _dup2(file, standardOutput);
        _close(file);
    }
    SetStdHandle(STD_OUTPUT_HANDLE, LongToHandle(_get_osfhandle(standardOutput)));
}

LossyPipe::LossyPipe(std::size_t bytes) : m_capacity(2 * bytes) {
    HANDLE reading = nullptr;
    HANDLE writing = nullptr;
    if (CreatePipe(&reading, &writing, nullptr, m_capacity) == 0)
        throw Error("cannot make a pipe: " + systemErrorText());
    m_readingEnd = adopt(reading);
    m_writingEnd = adopt(writing);
    DWORD mode = PIPE_NOWAIT;
    SetNamedPipeHandleState(writing, &mode, nullptr, nullptr);
}

std::string LossyPipe::take() const {
    return readWaiting(m_readingEnd, m_capacity).value_or("");
}

std::optional<std::string> readWaiting(const Handle& pipe, DWORD most) {
    DWORD count = 0;
    if (PeekNamedPipe(nativeOf(pipe), nullptr, 0, nullptr, &count, nullptr) == 0)
        return std::nullopt;
    std::string bytes(std::min(count, most), 0);
    if (count > 0 && ReadFile(nativeOf(pipe), bytes.data(), bytes.size(), &count, nullptr) == 0)
        return std::nullopt;
    bytes.resize(count);
    return bytes;
}

} // namespace umatscope
