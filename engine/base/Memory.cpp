#include "engine/base/Memory.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>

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

} // namespace

std::uint64_t roomUnderLimits() {
    return std::min(limitRoom(RLIMIT_AS, "VmSize:"), limitRoom(RLIMIT_DATA, "VmData:"));
}

std::uint64_t availableMemory() {
    const auto freeKiB = readNumber("/proc/meminfo", "MemAvailable:");
    return std::min({freeKiB ? *freeKiB * 1024 : unlimited, cgroupRoom(), roomUnderLimits()});
}

void requireMemory(std::uint64_t bytes) {
    constexpr std::uint64_t worthAsking = 16 << 20;
    if (bytes < worthAsking)
        return;
    if (const std::uint64_t available = availableMemory(); bytes > available)
        throw Error(fmt::format("not enough memory: {} needed, {} free", byteText(bytes), byteText(available)));
}

std::shared_ptr<std::byte> allocatePages(std::size_t bytes) {
    requireMemory(bytes);
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        throw Error(fmt::format("not enough memory: the system refused {}", byteText(bytes)));
    madvise(memory, bytes, MADV_HUGEPAGE);
    return {static_cast<std::byte*>(memory), [bytes](std::byte* pages) { munmap(pages, bytes); }};
}

} // namespace umatscope
