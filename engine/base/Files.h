#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace umatscope {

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

/// The whole of a regular file, or nothing if it cannot be opened.
std::optional<std::string> readFile(const std::filesystem::path& path);

/// Replaces `path` in one step, creating its folder. Readers see the old file or the new one, never a part.
/// A process that is killed meanwhile leaves `path` + `partialSuffix` + six characters.
void writeAtomically(const std::filesystem::path& path, std::string_view bytes);

/// Renames a file that cannot be read to a free name that ends in ".damaged", so that a new one loses nothing.
void setAsideDamaged(const std::filesystem::path& path);

inline constexpr std::string_view partialSuffix = ".part-";

} // namespace umatscope
