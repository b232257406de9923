#include "engine/base/Memory.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>

namespace umatscope {

void requireMemory(std::uint64_t bytes) {
    constexpr std::uint64_t worthAsking = 16 << 20;
    if (bytes < worthAsking)
        return;
    if (const std::uint64_t available = availableMemory(); bytes > available)
        throw Error(fmt::format("not enough memory: {} needed, {} free", byteText(bytes), byteText(available)));
}

std::shared_ptr<std::byte> allocateZeroed(std::size_t bytes) {
    // Fresh pages cost more than the heap's memory, unless they are huge ones.
    constexpr std::size_t hugePageBytes = 2 << 20;
    return bytes >= hugePageBytes
               ? allocatePages(bytes)
               : std::shared_ptr<std::byte>(new std::byte[bytes](), std::default_delete<std::byte[]>());
}

std::shared_ptr<std::byte> allocatePages(std::size_t bytes) {
    requireMemory(bytes);
    std::shared_ptr<std::byte> pages = reservePages(bytes);
    if (!pages)
        throw Error(fmt::format("not enough memory: the system refused {}", byteText(bytes)));
    return pages;
}

} // namespace umatscope
