#pragma once

#include "engine/platform/Files.h"

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace umatscope {

/// The whole of a regular file, or nothing if it cannot be opened.
std::optional<std::string> readFile(const std::filesystem::path& path);

/// The same, but it throws Error, naming the file, if it cannot be read or has more than `limit` bytes.
std::string readFile(const Path& path, std::uint64_t limit);

bool isMissing(const Path& path);

/// Whether both names lead to one file, through whatever links.
bool isSameFile(const Path& first, const Path& second);

/// Files that take the places of their old versions together, and only once all of them are whole. Every Error names
/// the file and the cause.
class PendingFiles {
public:
    explicit PendingFiles(std::vector<Path> paths);

    /// Calls `fill` for each file in turn.
    void write(const std::function<void(std::size_t index, PendingFile& file)>& fill);
    void commit();

private:
    std::vector<Path> m_paths;
    std::deque<PendingFile> m_files;
};

/// Replaces a file by what `write` produces, as PendingFile does. Error names the file and the cause.
void saveAtomically(const Path& path, const std::function<void(std::ostream&)>& write);
void saveAtomically(const Path& path, std::string_view bytes);
/// The same for several files, of which none is replaced unless all can be written.
void saveAtomically(const std::vector<Path>& paths, const std::function<void(std::size_t index, std::ostream&)>& write);

/// Like saveAtomically, for a file of our own, whose folder it creates.
void writeAtomically(const Path& path, std::string_view bytes);

/// Renames a file to a free name with that ending, such as "damaged", so that a new one loses nothing. Returns that
/// name.
Path setAside(const Path& path, std::string_view ending);

} // namespace umatscope
