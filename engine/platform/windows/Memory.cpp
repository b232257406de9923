#include "engine/platform/Memory.h"

#include "engine/platform/Error.h"
#include "engine/platform/windows/Win32.h"

#include <algorithm>
#include <atomic>
#include <limits>

namespace umatscope {
namespace {

/// Shared memory begins with a page that holds this, since a section tells neither.
struct SectionLabel {
    std::uint64_t identity = 0;
    std::uint64_t bytes = 0;
};

constexpr std::size_t labelBytes = 4096;

std::shared_ptr<std::byte> viewOf(const Handle& section, std::size_t bytes, Access access) {
    void* memory =
        MapViewOfFile(nativeOf(section), access == Access::Write ? FILE_MAP_WRITE : FILE_MAP_READ, 0, 0, bytes);
    if (memory == nullptr)
        return nullptr;
    return {static_cast<std::byte*>(memory), [](std::byte* pages) { UnmapViewOfFile(pages); }};
}

std::shared_ptr<std::byte> requireView(const Handle& section, std::size_t bytes, Access access) {
    std::shared_ptr<std::byte> pages = viewOf(section, bytes, access);
    if (!pages)
        throw Error("cannot map shared memory: " + systemErrorText());
    return pages;
}

SectionLabel labelOf(const Handle& section) {
    return *reinterpret_cast<const SectionLabel*>(requireView(section, labelBytes, Access::Read).get());
}

/// A mapped file cannot be removed. It gets a name without an extension, and goes with its last handle.
Handle takeSpool(const Path& path) {
    const Path taken = Path(path).replace_extension().concat("-taken");
    MoveFileExW(path.c_str(), taken.c_str(), 0);
    return openShared(taken, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE);
}

} // namespace

std::uint64_t roomUnderLimits() {
    return std::numeric_limits<std::uint64_t>::max();
}

std::uint64_t availableMemory() {
    MEMORYSTATUSEX memory{.dwLength = sizeof(memory)};
    // Windows promises no more than RAM and the page file can hold, or than a job allows.
    return GlobalMemoryStatusEx(&memory) != 0 ? std::min(memory.ullAvailPhys, memory.ullAvailPageFile)
                                              : roomUnderLimits();
}

std::shared_ptr<std::byte> reservePages(std::size_t bytes) {
    void* memory = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (memory == nullptr)
        return nullptr;
    return {static_cast<std::byte*>(memory), [](std::byte* pages) { VirtualFree(pages, 0, MEM_RELEASE); }};
}

Handle makeSharedMemory(std::size_t bytes) {
    static std::atomic<std::uint32_t> made;
    const std::uint64_t whole = labelBytes + bytes;
    Handle section = adopt(CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, whole >> 32U,
                                              static_cast<DWORD>(whole), nullptr));
    if (!section)
        throw Error("cannot create shared memory: " + systemErrorText());
    new (requireView(section, labelBytes, Access::Write).get())
        SectionLabel{std::uint64_t{GetCurrentProcessId()} << 32U | ++made, bytes};
    return section;
}

std::shared_ptr<std::byte> mapShared(const Handle& memory, std::size_t bytes, Access access) {
    std::shared_ptr<std::byte> pages = requireView(memory, labelBytes + bytes, access);
    return {pages, pages.get() + labelBytes};
}

std::size_t sizeOf(const Handle& memory) {
    return labelOf(memory).bytes;
}

std::uint64_t identityOf(const Handle& memory) {
    return labelOf(memory).identity;
}

SpoolFile::SpoolFile(const Path& path, std::size_t bytes) : m_file(takeSpool(path)) {
    if (m_file)
        m_memory = viewOf(adopt(CreateFileMappingW(nativeOf(m_file), nullptr, PAGE_READWRITE, 0, 0, nullptr)), bytes,
                          Access::Write);
}

bool SpoolFile::hasMakerEnded() const {
    return tryLock(m_file, 0, 1, false);
}

} // namespace umatscope
