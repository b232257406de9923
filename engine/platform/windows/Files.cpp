#include "engine/platform/Files.h"

#include "engine/platform/Error.h"
#include "engine/platform/windows/Win32.h"

#include <algorithm>
#include <fmt/format.h>
#include <random>
#include <shlwapi.h>
#include <vector>

namespace umatscope {
namespace {

/// As many processes can be present in one file. Each locks a byte of its own.
constexpr DWORD seats = 64;

std::string randomLetters() {
    return fmt::format("{:06x}", std::random_device()() & 0xffffffU);
}

/// The name of a file or folder that exists, after all links, short names and substituted drives.
std::wstring finalName(const Path& path) {
    const Handle file = openShared(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    const std::wstring name = wideAnswer([&](wchar_t* buffer, DWORD room) {
        return GetFinalPathNameByHandleW(nativeOf(file), buffer, room, FILE_NAME_NORMALIZED);
    });
    return name.starts_with(LR"(\\?\UNC\)") ? L'\\' + name.substr(7)
           : name.starts_with(LR"(\\?\)")   ? name.substr(4)
                                            : name;
}

/// Who may use the file, as CreateFile takes it. It is empty if there is no such file.
std::vector<char> permissionsOf(const Path& file) {
    DWORD size = 0;
    GetFileSecurityW(file.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
    std::vector<char> descriptor(size);
    if (GetFileSecurityW(file.c_str(), DACL_SECURITY_INFORMATION, descriptor.data(), size, &size) == 0)
        descriptor.clear();
    return descriptor;
}

} // namespace

Handle openToRead(const Path& path) {
    return openShared(path, GENERIC_READ, OPEN_EXISTING);
}

std::size_t readSome(const Handle& file, std::uint64_t offset, std::span<char> to, std::error_code& failure) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = offset >> 32U;
    DWORD got = 0;
    if (ReadFile(nativeOf(file), to.data(), std::min<std::size_t>(to.size(), 1U << 30U), &got, &place) == 0 &&
        GetLastError() != ERROR_HANDLE_EOF)
        failure = {static_cast<int>(GetLastError()), std::system_category()};
    return got;
}

std::uint64_t lengthOf(const Handle& file) {
    LARGE_INTEGER length{};
    GetFileSizeEx(nativeOf(file), &length);
    return length.QuadPart;
}

PendingFile::PendingFile(const Path& path) : m_target(linkTarget(path)) {
    // A name such as NUL or CON stands for a device in any folder.
    const bool isDevice = wholePath(m_target).native().starts_with(LR"(\\.\)");
    const DWORD old = GetFileAttributesW(m_target.c_str());
    const bool existed = old != INVALID_FILE_ATTRIBUTES;
    if (isDevice || (existed && (old & FILE_ATTRIBUTE_DIRECTORY) != 0))
        throw Error("it is not a regular file");
    if (existed && (old & FILE_ATTRIBUTE_READONLY) != 0)
        throw Error("it is read-only");
    // After a colon, the rest would name a hidden stream of another file.
    if (m_target.filename().native().find_first_of(LR"(:*?"<>|)") != std::wstring::npos)
        throw Error(R"(Windows allows none of : * ? " < > | in a file's name)");

    // The name leaves room for the suffix within the system's limit.
    m_partialName = m_target.parent_path() /
                    (m_target.filename().native().substr(0, 200) + wide(std::string(partialSuffix) + randomLetters()));
    std::vector<char> permissions = permissionsOf(m_target);
    SECURITY_ATTRIBUTES security{sizeof(security), permissions.empty() ? nullptr : permissions.data(), FALSE};
    m_file = adopt(CreateFileW(m_partialName.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &security,
                               CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr));
    if (!m_file)
        throw Error(GetLastError() == ERROR_PATH_NOT_FOUND ? "its folder does not exist" : systemErrorText());
    m_isNamed = true;
    m_stream.open(m_partialName, std::ios::in | std::ios::out | std::ios::binary);
}

PendingFile::~PendingFile() {
    m_stream.close();
    m_file = Handle();
    if (m_isNamed)
        DeleteFileW(m_partialName.c_str());
}

void PendingFile::flush() {
    if (!m_stream.flush())
        throw Error(systemErrorText());
}

void PendingFile::cutAt(std::streampos place) {
    // Only closing makes the stream forget what it could not write.
    m_stream.close();
    m_stream.open(m_partialName, std::ios::in | std::ios::out | std::ios::binary);
    FILE_END_OF_FILE_INFO end{};
    end.EndOfFile.QuadPart = place;
    if (!m_stream.seekp(place) ||
        SetFileInformationByHandle(nativeOf(m_file), FileEndOfFileInfo, &end, sizeof(end)) == 0)
        throw Error(systemErrorText());
}

void PendingFile::sync() {
    flush();
    if (FlushFileBuffers(nativeOf(m_file)) == 0)
        throw Error(systemErrorText());
}

void PendingFile::commit() {
    m_stream.close();
    m_file = Handle();
    // A file that is open cannot be replaced. A virus scanner, or another process of ours, soon lets go of it.
    for (int tries = 1; MoveFileExW(m_partialName.c_str(), m_target.c_str(), MOVEFILE_REPLACE_EXISTING) == 0; ++tries) {
        const std::string cause = systemErrorText();
        const DWORD code = GetLastError();
        if (code != ERROR_ACCESS_DENIED && code != ERROR_SHARING_VIOLATION)
            throw Error(cause);
        if (tries == 40) {
            const Handle alone = adopt(CreateFileW(m_target.c_str(), DELETE, 0, nullptr, OPEN_EXISTING, 0, nullptr));
            throw Error(alone ? cause : systemErrorText());
        }
        Sleep(15);
    }
    m_isNamed = false;
}

Path linkTarget(Path path) {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0)
        return path;
    const std::wstring target = finalName(path);
    return target.empty() ? path : Path(target);
}

// The standard library's own function takes the server out of \\server\share.
Path wholePath(const Path& path) {
    const std::wstring whole =
        wideAnswer([&](wchar_t* buffer, DWORD room) { return GetFullPathNameW(path.c_str(), room, buffer, nullptr); });
    return whole.empty() ? path : Path(whole);
}

Path realPath(const Path& path) {
    const Path whole = wholePath(path);
    if (std::wstring name = finalName(whole); !name.empty())
        return name;
    return whole.has_relative_path() ? realPath(whole.parent_path()) / whole.filename() : whole;
}

Path nameToCompare(const Path& path) {
    const std::wstring name = realPath(path);
    return wideAnswer([&](wchar_t* buffer, DWORD room) {
        return LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, name.data(), static_cast<int>(name.size()), buffer,
                            static_cast<int>(room));
    });
}

std::vector<Path> expandWildcards(const Path& pattern) {
    const std::wstring wanted = pattern.filename();
    if (wanted.find_first_of(L"*?") == std::wstring::npos)
        return {pattern};
    std::vector<Path> found;
    std::error_code ignored;
    const Path folder = pattern.parent_path();
    // Windows' own search would also match short names, so that *.tif would find a .tiff.
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
        if (PathMatchSpecExW(entry.path().filename().c_str(), wanted.c_str(), PMSF_NORMAL) == S_OK)
            found.push_back(folder / entry.path().filename());
    }
    std::ranges::sort(found);
    return found.empty() ? std::vector{pattern} : found;
}

GrowingFile::GrowingFile(const Path& path)
    : m_file(openShared(path, FILE_APPEND_DATA | FILE_READ_ATTRIBUTES | SYNCHRONIZE, OPEN_ALWAYS)) {}

bool GrowingFile::clear() {
    // A pipe has nothing to cut, and a handle that only appends cannot cut.
    if (GetFileType(nativeOf(m_file)) != FILE_TYPE_DISK)
        return true;
    const Handle writable =
        adopt(ReOpenFile(nativeOf(m_file), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0));
    return writable && SetEndOfFile(nativeOf(writable)) != 0;
}

bool GrowingFile::isRemoved() const {
    FILE_STANDARD_INFO file{};
    return GetFileInformationByHandleEx(nativeOf(m_file), FileStandardInfo, &file, sizeof(file)) != 0 &&
           (file.DeletePending != 0 || file.NumberOfLinks == 0);
}

Handle lockFolder(const Path& folder) {
    // A folder cannot be locked, so a file in it is, which goes with its handle. Access is denied while it goes.
    for (int denials = 0; denials < 20; Sleep(5)) {
        if (Handle lock = adopt(CreateFileW((folder / ".lock").c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                                            FILE_FLAG_DELETE_ON_CLOSE, nullptr)))
            return lock;
        denials = GetLastError() == ERROR_SHARING_VIOLATION ? 0 : denials + 1;
    }
    return Handle();
}

Presence::Presence(const Path& file) : m_file(openShared(file, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS)) {
    // All seats are taken for a moment while another process asks whether it is alone.
    for (DWORD tries = 0; m_file && !tryLock(m_file, tries % seats, 1, true); ++tries) {
        Sleep(tries < seats ? 0 : 1);
        if (tries == 3 * seats)
            m_file = Handle();
    }
}

bool Presence::isAlone() const {
    // A shared lock may cover the seat of its own handle.
    const bool isFree = tryLock(m_file, 0, seats, false);
    if (isFree)
        unlock(m_file, 0, seats);
    return isFree;
}

bool Presence::leave() {
    for (DWORD seat = 0; seat < seats; ++seat)
        unlock(m_file, seat, 1);
    const bool wasLast = isAlone();
    m_file = Handle();
    return wasLast;
}

bool isWritable(const Path& path) {
    // For a folder, that right is the one to add a file.
    return static_cast<bool>(openShared(path, FILE_WRITE_DATA, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS));
}

void touch(const Path& path) {
    FILETIME now{};
    GetSystemTimeAsFileTime(&now);
    SetFileTime(nativeOf(openShared(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING)), nullptr, &now, &now);
}

Path makeTemporaryFolder(std::string_view prefix) {
    // That folder is the user's own.
    const Path parent = wideAnswer([](wchar_t* buffer, DWORD room) { return GetTempPathW(room, buffer); });
    for (;;) {
        Path folder = parent / (std::string(prefix) + randomLetters());
        if (CreateDirectoryW(folder.c_str(), nullptr) != 0)
            return folder;
        if (GetLastError() != ERROR_ALREADY_EXISTS)
            throw Error("cannot make a temporary folder: " + systemErrorText());
    }
}

int compareNaturally(const std::string& first, const std::string& second) {
    const int order = StrCmpLogicalW(wide(first).c_str(), wide(second).c_str());
    return order != 0 ? order : first.compare(second);
}

} // namespace umatscope
