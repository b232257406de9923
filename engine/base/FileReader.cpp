#include "engine/base/FileReader.h"

#include "engine/platform/Error.h"

#include <algorithm>

namespace umatscope {

FileReader::FileReader(const Path& path) {
    // Opening a pipe would block, and decoders need to seek.
    std::error_code ignored;
    if (const auto kind = status(path, ignored); exists(kind) && !is_regular_file(kind))
        throw Error(is_directory(kind) ? "it is a folder" : "it is not a regular file");
    m_file = openToRead(path);
    if (!m_file)
        throw Error(systemErrorText());
}

std::size_t FileReader::readAt(std::uint64_t offset, std::span<char> to) const {
    std::size_t done = 0;
    for (std::size_t got = 1; got > 0 && done < to.size(); done += got) {
        std::error_code failure;
        got = readSome(m_file, offset + done, to.subspan(done), failure);
        if (failure)
            throw std::ios::failure("cannot read the file", failure);
    }
    return done;
}

FileReader::int_type FileReader::underflow() {
    const std::size_t got = readAt(m_end, m_buffer);
    m_end += got;
    setg(m_buffer.data(), m_buffer.data(), m_buffer.data() + got);
    return got > 0 ? traits_type::to_int_type(m_buffer.front()) : traits_type::eof();
}

std::streamsize FileReader::xsgetn(char* to, std::streamsize count) {
    if (count < std::ssize(m_buffer))
        return std::streambuf::xsgetn(to, count);
    const std::uint64_t position = m_end - (egptr() - gptr());
    setg(nullptr, nullptr, nullptr);
    m_end = position + readAt(position, {to, static_cast<std::size_t>(count)});
    return static_cast<std::streamsize>(m_end - position);
}

FileReader::pos_type FileReader::seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode /*which*/) {
    const off_type position = static_cast<off_type>(m_end) - (egptr() - gptr());
    const off_type target = offset + (from == std::ios::cur   ? position
                                      : from == std::ios::end ? static_cast<off_type>(lengthOf(m_file))
                                                              : 0);
    if (target < 0)
        return {off_type{-1}};
    // The buffer goes even if it holds the target, since another program may have written there.
    setg(nullptr, nullptr, nullptr);
    m_end = target;
    return target;
}

} // namespace umatscope
