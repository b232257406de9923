#pragma once

#include "engine/platform/Handle.h"

#include <filesystem>
#include <fstream>
#include <span>
#include <vector>

namespace umatscope {

/// A file's name as the system has it, which is not bytes on every system. `string()` gives it as text. It is never
/// cleaned up as text, since ".." after a link leads elsewhere.
using Path = std::filesystem::path;

/// The file that writing to `path` would replace or create: the end of its links.
Path linkTarget(Path path);
/// From the root of its drive or server.
Path wholePath(const Path& path);
/// The same after all links, as far as it exists.
Path realPath(const Path& path);
/// It is equal for two names that lead to one file, be that still missing. Windows ignores their case.
Path nameToCompare(const Path& path);
/// The files that a word of the command line stands for, on a system whose shells leave * and ? to the program.
std::vector<Path> expandWildcards(const Path& pattern);

/// It is empty on failure, and systemErrorText then has the cause.
Handle openToRead(const Path& path);
/// Reads from that place, on any thread, and gives the number of bytes. That is 0 at the end and on failure.
std::size_t readSome(const Handle& file, std::uint64_t offset, std::span<char> to, std::error_code& failure);
std::uint64_t lengthOf(const Handle& file);

/// The next content of a file, which takes its place in one step and keeps its permissions and the links to it. Readers
/// see the old file or the new one, never a part. Where the file system allows, the content has no name until it is
/// whole. Elsewhere a process that is killed can leave the name followed by `partialSuffix` and six characters.
/// Errors hold the cause alone.
class PendingFile {
public:
    explicit PendingFile(const Path& path);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    /// Without a commit, the old file stays.
    ~PendingFile();

    /// It can also be read, since libtiff reads a page's directory back to link the next one to it.
    std::iostream& stream() { return m_stream; }
    /// Throws if anything has not been written. Only a call right after the write knows the cause.
    void flush();
    /// Drops what was written after that place, up to which the stream must have been flushed. It also works after a
    /// write has failed.
    void cutAt(std::streampos place);
    /// Brings the content onto the disk.
    void sync();
    /// Puts the content in the old file's place. It must follow `sync`.
    void commit();

private:
    Path reachedBy() const;

    Path m_target;
    Path m_partialName;
    Handle m_file;
    bool m_isNamed = false;
    std::fstream m_stream;
};

inline constexpr std::string_view partialSuffix = ".part-";

/// A file or a pipe that is written at its end, and made if it is missing. On failure, systemErrorText has the cause.
class GrowingFile {
public:
    explicit GrowingFile(const Path& path);

    explicit operator bool() const { return static_cast<bool>(m_file); }
    bool clear();
    bool append(std::string_view bytes) { return writeAll(m_file.get(), bytes); }
    /// Whether somebody has removed its last name.
    bool isRemoved() const;

private:
    Handle m_file;
};

/// Waits until no other process has locked the folder. The lock ends with the result, which is empty on failure.
[[nodiscard]] Handle lockFolder(const Path& folder);

/// Counts this process among the users of a file until it leaves or ends, however that happens.
class Presence {
public:
    explicit Presence(const Path& file);

    /// False if the file cannot be used.
    explicit operator bool() const { return static_cast<bool>(m_file); }
    bool isAlone() const;
    /// Tells whether this process was the last.
    bool leave();

private:
    Handle m_file;
};

bool isWritable(const Path& path);

/// Makes the file's time the present.
void touch(const Path& path);

/// A new folder for this user alone, whose name starts with `prefix`. Throws Error.
Path makeTemporaryFolder(std::string_view prefix);

/// Below 0 if the first name comes before the second where digits count as numbers, as "scan2" does before "scan10".
int compareNaturally(const std::string& first, const std::string& second);

} // namespace umatscope
