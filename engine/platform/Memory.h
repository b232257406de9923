#pragma once

#include "engine/platform/Files.h"

#include <cstdint>
#include <memory>

namespace umatscope {

/// Bytes that this process can still use: the least of free RAM, its cgroup's room and its own limits.
std::uint64_t availableMemory();

/// The part of that which `ulimit -v` and `ulimit -d` decide.
std::uint64_t roomUnderLimits();

/// Page-aligned, zeroed memory, in huge pages where the system offers them. Null if it refuses.
std::shared_ptr<std::byte> reservePages(std::size_t bytes);

// Memory that another process can map, once it has been sent the handle. These throw Error.

enum class Access : bool { Read, Write };

Handle makeSharedMemory(std::size_t bytes);
std::shared_ptr<std::byte> mapShared(const Handle& memory, std::size_t bytes, Access access);
std::size_t sizeOf(const Handle& memory);
/// Tells one piece of shared memory from another for as long as both are open or mapped.
std::uint64_t identityOf(const Handle& memory);

/// The other side of the file that createSpool has made in a watched process. The file loses its name, and goes with
/// the last of its two users.
class SpoolFile {
public:
    SpoolFile(const Path& path, std::size_t bytes);

    /// Null if the file cannot be mapped.
    std::byte* memory() const { return m_memory.get(); }
    bool hasMakerEnded() const;

private:
    Handle m_file;
    std::shared_ptr<std::byte> m_memory;
};

} // namespace umatscope
