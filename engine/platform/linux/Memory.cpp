#include "engine/platform/Memory.h"

#include "engine/platform/Error.h"

#include <algorithm>
#include <fcntl.h>
#include <limits>
#include <optional>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace umatscope {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// The number that follows `label` in a file of the kernel's, or its first number if there is no label.
std::optional<std::uint64_t> readNumber(const std::filesystem::path& file, std::string_view label = {}) {
    std::ifstream stream(file);
    std::string word;
    while (!label.empty() && stream >> word && word != label) {
    }
    std::uint64_t value = 0;
    return stream >> value ? std::optional(value) : std::nullopt;
}

std::uint64_t roomUnder(std::uint64_t limit, std::uint64_t used) {
    return limit - std::min(limit, used);
}

std::uint64_t cgroupRoom() {
    std::ifstream membership("/proc/self/cgroup");
    std::string line;
    while (std::getline(membership, line) && !line.starts_with("0::")) {
    }
    std::uint64_t room = unlimited;
    std::filesystem::path group = line.starts_with("0::/") ? line.substr(4) : "";
    for (;; group = group.parent_path()) {
        const auto folder = "/sys/fs/cgroup" / group;
        // Page cache is given back under pressure, so only anonymous memory counts as used.
        if (const auto limit = readNumber(folder / "memory.max"))
            room = std::min(room, roomUnder(*limit, readNumber(folder / "memory.stat", "anon").value_or(0)));
        if (group.empty())
            return room;
    }
}

std::uint64_t limitRoom(int resource, std::string_view usedLabel) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return unlimited;
    return roomUnder(limit.rlim_cur, readNumber("/proc/self/status", usedLabel).value_or(0) * 1024);
}

std::shared_ptr<std::byte> map(int file, std::size_t bytes, Access access, int flags) {
    void* memory = mmap(nullptr, bytes, PROT_READ | (access == Access::Write ? PROT_WRITE : 0), flags, file, 0);
    if (memory == MAP_FAILED)
        return nullptr;
    return {static_cast<std::byte*>(memory), [bytes](std::byte* pages) { munmap(pages, bytes); }};
}

struct stat statusOf(const Handle& memory) {
    struct stat status {};
    if (fstat(memory.get(), &status) != 0)
        throw Error("cannot use shared memory: " + systemErrorText());
    return status;
}

} // namespace

std::uint64_t roomUnderLimits() {
    return std::min(limitRoom(RLIMIT_AS, "VmSize:"), limitRoom(RLIMIT_DATA, "VmData:"));
}

std::uint64_t availableMemory() {
    const auto freeKiB = readNumber("/proc/meminfo", "MemAvailable:");
    return std::min({freeKiB ? *freeKiB * 1024 : unlimited, cgroupRoom(), roomUnderLimits()});
}

std::shared_ptr<std::byte> reservePages(std::size_t bytes) {
    std::shared_ptr<std::byte> pages = map(-1, bytes, Access::Write, MAP_PRIVATE | MAP_ANONYMOUS);
    if (pages)
        madvise(pages.get(), bytes, MADV_HUGEPAGE);
    return pages;
}

Handle makeSharedMemory(std::size_t bytes) {
    Handle memory(memfd_create("umatscope-pixels", MFD_CLOEXEC));
    if (!memory || ftruncate(memory.get(), static_cast<off_t>(bytes)) != 0)
        throw Error("cannot create shared memory: " + systemErrorText());
    return memory;
}

std::shared_ptr<std::byte> mapShared(const Handle& memory, std::size_t bytes, Access access) {
    std::shared_ptr<std::byte> pages = map(memory.get(), bytes, access, MAP_SHARED | MAP_POPULATE);
    if (!pages)
        throw Error("cannot map shared memory: " + systemErrorText());
    return pages;
}

std::size_t sizeOf(const Handle& memory) {
    return statusOf(memory).st_size;
}

std::uint64_t identityOf(const Handle& memory) {
    return statusOf(memory).st_ino;
}

SpoolFile::SpoolFile(const Path& path, std::size_t bytes)
    : m_file(open(path.c_str(), O_RDWR | O_CLOEXEC)), m_memory(map(m_file.get(), bytes, Access::Write, MAP_SHARED)) {
    unlink(path.c_str());
}

bool SpoolFile::hasMakerEnded() const {
    return flock(m_file.get(), LOCK_EX | LOCK_NB) == 0;
}

} // namespace umatscope
