#include "engine/platform/OutputTap.h"

#include "engine/platform/Error.h"
#include "engine/platform/windows/Win32.h"

#include <winioctl.h>

namespace umatscope {

// Windows' pseudo console rewrites what passes through it, so the program always gets a pipe.
OutputTap::OutputTap(int stream, const Path& copy, bool /*asTerminal*/)
    : m_stream(stream), m_copy(openShared(copy, FILE_APPEND_DATA | FILE_READ_ATTRIBUTES | SYNCHRONIZE, OPEN_ALWAYS)) {
    HANDLE reading = nullptr;
    HANDLE writing = nullptr;
    if (!m_copy || CreatePipe(&reading, &writing, nullptr, keptOutputBytes) == 0)
        throw Error("cannot pass on the program's output: " + systemErrorText());
    m_ourEnd = adopt(reading);
    m_programsEnd = adopt(writing);
    m_thread = std::jthread([this](const std::stop_token& stop) { relay(stop); });
}

void OutputTap::relay(const std::stop_token& stop) {
    const Handle trimmed =
        adopt(ReOpenFile(nativeOf(m_copy), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0));
    DWORD ignored = 0;
    DeviceIoControl(nativeOf(trimmed), FSCTL_SET_SPARSE, nullptr, 0, nullptr, 0, &ignored, nullptr);
    constexpr auto kept = static_cast<LONGLONG>(keptOutputBytes);
    for (FILE_ZERO_DATA_INFORMATION old{}; !stop.stop_requested();) {
        const std::optional<std::string> bytes = readWaiting(m_ourEnd, keptOutputBytes);
        if (!bytes || !writeAll(m_stream, *bytes))
            break;
        writeAll(m_copy.get(), *bytes);
        // Old output gives its room on the disk back.
        if (LARGE_INTEGER end{};
            GetFileSizeEx(nativeOf(m_copy), &end) != 0 && end.QuadPart > old.FileOffset.QuadPart + 3 * kept) {
            old.BeyondFinalZero.QuadPart = end.QuadPart - 2 * kept;
            DeviceIoControl(nativeOf(trimmed), FSCTL_SET_ZERO_DATA, &old, sizeof(old), nullptr, 0, &ignored, nullptr);
            old.FileOffset = old.BeyondFinalZero;
        }
        if (bytes->empty())
            Sleep(10);
    }
    // If our stream has closed, the program now finds its own closed, as it would have without us.
    m_ourEnd = Handle();
    m_isDone = true;
}

} // namespace umatscope
