#pragma once

// Windows' own header, and what the sources beside this one share. The watch's layer uses it too.

#include "engine/platform/Handle.h"

#include <windows.h>

#include <optional>

namespace umatscope {

/// A handle of Windows is a multiple of 4, which leaves 1 and 2 to the standard streams.
inline HANDLE nativeOf(int handle) {
    return handle == 1 || handle == 2 ? GetStdHandle(handle == 1 ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE)
                                      : LongToHandle(handle);
}

/// Null stands for no handle, so that the result is never that of this process, which is -1.
inline HANDLE nativeOf(const Handle& handle) {
    return handle ? LongToHandle(handle.get()) : nullptr;
}

/// Both of Windows' ways to fail give an empty result.
inline Handle adopt(HANDLE native) {
    return Handle(native != nullptr ? HandleToLong(native) : -1);
}

/// From UTF-8.
inline std::wstring wide(std::string_view text) {
    std::wstring result(text.size(), 0);
    result.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), result.data(),
                                      static_cast<int>(result.size())));
    return result;
}

/// To UTF-8.
inline std::string narrow(std::wstring_view text) {
    std::string result(3 * text.size(), 0);
    result.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), result.data(),
                                      static_cast<int>(result.size()), nullptr, nullptr));
    return result;
}

/// What a function writes that takes a buffer and its size, and returns the length. It is empty on failure.
template <class Query>
std::wstring wideAnswer(const Query& query) {
    constexpr DWORD longestName = 32768;
    std::wstring text(longestName, 0);
    const DWORD length = query(text.data(), longestName);
    return text.substr(0, length < longestName ? length : 0);
}

inline std::wstring fileOf(HMODULE module) {
    return wideAnswer([&](wchar_t* name, DWORD room) { return GetModuleFileNameW(module, name, room); });
}

/// Others may read, write, rename and remove the file meanwhile.
inline Handle openShared(const std::wstring& file, DWORD access, DWORD creation, DWORD flags = FILE_ATTRIBUTE_NORMAL) {
    return adopt(CreateFileW(file.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                             creation, flags, nullptr));
}

/// A lock on bytes far beyond any file's end, since a lock keeps others from reading what it covers.
inline bool tryLock(const Handle& file, DWORD first, DWORD count, bool isExclusive) {
    OVERLAPPED place{};
    place.Offset = first;
    place.OffsetHigh = 1U << 20U;
    return LockFileEx(nativeOf(file), LOCKFILE_FAIL_IMMEDIATELY | (isExclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0), 0, count,
                      0, &place) != 0;
}

inline void unlock(const Handle& file, DWORD first, DWORD count) {
    UnlockFile(nativeOf(file), first, 1U << 20U, count, 0);
}

/// A handle of our own to the same thing.
inline Handle duplicate(HANDLE native, bool isInherited = false) {
    HANDLE copy = nullptr;
    if (native != nullptr && native != INVALID_HANDLE_VALUE)
        DuplicateHandle(GetCurrentProcess(), native, GetCurrentProcess(), &copy, 0, isInherited ? TRUE : FALSE,
                        DUPLICATE_SAME_ACCESS);
    return adopt(copy);
}

/// What the pipe holds now, up to that many bytes. It never waits, and gives nothing once the pipe is closed and empty.
std::optional<std::string> readWaiting(const Handle& pipe, DWORD most);

/// Tells a child which of its handles is Link::childsStream.
inline constexpr const char* linkVariable = "UMATSCOPE_LINK";

/// Tells the watch's layer of a loader that the user has chosen in place of OpenCL.dll.
inline constexpr const char* loaderVariable = "UMATSCOPE_WATCH_LOADER";

} // namespace umatscope
