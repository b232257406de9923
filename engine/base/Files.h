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

/// Replaces a file in one step by what `write` produces, keeping its permissions and the links to it. Readers see the
/// old file or the new one, never a part. On any failure the old file stays, and Error names it and the cause.
/// A process that is killed meanwhile can leave the name followed by `partialSuffix` and six characters.
void saveAtomically(const Path& path, const std::function<void(std::ostream&)>& write);
void saveAtomically(const Path& path, std::string_view bytes);

/// Like saveAtomically, for a file of our own, whose folder it creates.
void writeAtomically(const Path& path, std::string_view bytes);

/// Renames a file that cannot be read to a free name that ends in ".damaged", so that a new one loses nothing.
void setAsideDamaged(const std::filesystem::path& path);

inline constexpr std::string_view partialSuffix = ".part-";

} // namespace umatscope
