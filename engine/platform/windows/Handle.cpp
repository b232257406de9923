#include "engine/platform/Handle.h"

#include "engine/platform/windows/Win32.h"

#include <algorithm>
#include <array>

namespace umatscope {

Handle::~Handle() {
    // Closing must not hide why the call before it has failed.
    const DWORD cause = GetLastError();
    if (m_number >= 0)
        CloseHandle(LongToHandle(m_number));
    SetLastError(cause);
}

std::string systemErrorText() {
    const DWORD cause = GetLastError();
    if (cause == ERROR_SHARING_VIOLATION || cause == ERROR_LOCK_VIOLATION || cause == ERROR_USER_MAPPED_FILE)
        return "another program holds the file open";
    if (cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND)
        return "No such file or folder";
    std::array<wchar_t, 512> buffer{};
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, cause, 0, buffer.data(),
                   buffer.size(), nullptr);
    const std::string text = narrow(buffer.data());
    return text.empty() ? "error " + std::to_string(cause) : text.substr(0, text.find_last_not_of(".\r\n ") + 1);
}

bool writeAll(int handle, std::string_view bytes) {
    for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
        if (WriteFile(nativeOf(handle), bytes.data(), std::min<std::size_t>(bytes.size(), 1U << 30U), &written,
                      nullptr) == 0)
            return false;
    }
    return true;
}

} // namespace umatscope
