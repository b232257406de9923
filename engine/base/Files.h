#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace umatscope {

/// A file's name as the system has it. It is never cleaned up as text, since ".." after a link leads elsewhere.
using Path = std::filesystem::path;

/// Owns a file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : m_number(number) {}
    Descriptor(Descriptor&& other) noexcept;
    Descriptor& operator=(Descriptor&& other) noexcept;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();

    int get() const { return m_number; }
    explicit operator bool() const { return m_number >= 0; }

private:
    int m_number;
};

/// The text of `errno`.
std::string systemErrorText();

/// Waits for room where it must. On failure, errno has the cause.
bool writeAll(int descriptor, std::string_view bytes);

/// The whole of a regular file, or nothing if it cannot be opened.
std::optional<std::string> readFile(const std::filesystem::path& path);

/// Opens a regular file. Throws with the cause alone, for the caller to name the file.
std::filebuf openForReading(const Path& path);

/// Whether both names lead to one file, through whatever links.
bool isSameFile(const Path& first, const Path& second);

/// The file that writing to `path` would replace or create: the end of its links.
Path linkTarget(Path path);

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
    /// Drops what was written after that place.
    void cutAt(std::streampos place);
    void commit();

private:
    Path reachedBy() const;

    Path m_target;
    Path m_partialName;
    Descriptor m_file;
    bool m_isNamed = false;
    std::fstream m_stream;
};

/// Replaces a file by what `write` produces, as PendingFile does. Error names the file and the cause.
void saveAtomically(const Path& path, const std::function<void(std::ostream&)>& write);
void saveAtomically(const Path& path, std::string_view bytes);

/// Like saveAtomically, for a file of our own, whose folder it creates.
void writeAtomically(const Path& path, std::string_view bytes);

/// Renames a file to a free name with that ending, such as "damaged", so that a new one loses nothing. Returns that
/// name.
Path setAside(const Path& path, std::string_view ending);

inline constexpr std::string_view partialSuffix = ".part-";

} // namespace umatscope
