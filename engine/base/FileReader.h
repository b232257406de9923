#pragma once

#include "engine/platform/Files.h"

#include <streambuf>
#include <vector>

namespace umatscope {

/// A regular file as a seekable stream, of which several threads can also read parts at once.
class FileReader : public std::streambuf {
public:
    /// Throws Error with the cause alone, for the caller to name the file.
    explicit FileReader(const Path& path);

    bool isOpen() const { return static_cast<bool>(m_file); }
    void close() { m_file = Handle(); }
    /// Gives the bytes read, which are fewer only at the file's end. It leaves the stream's position alone. Like the
    /// stream's own reads, it throws std::ios::failure if the system fails.
    std::size_t readAt(std::uint64_t offset, std::span<char> to) const;

protected:
    int_type underflow() override;
    std::streamsize xsgetn(char* to, std::streamsize count) override;
    pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode /*which*/) override;
    pos_type seekpos(pos_type position, std::ios::openmode which) override {
        return seekoff(position, std::ios::beg, which);
    }

private:
    Handle m_file;
    std::vector<char> m_buffer = std::vector<char>(8192);
    /// The place in the file at which the buffered bytes end.
    std::uint64_t m_end = 0;
};

} // namespace umatscope
