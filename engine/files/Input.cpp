#include "engine/files/Input.h"

#include "engine/base/FileReader.h"
#include "engine/base/Text.h"
#include <algorithm>
#include <ios>

namespace umatscope {

Input::Input(std::streambuf& bytes, std::stop_token stop)
    : m_bytes(bytes), m_size(std::max<std::streamoff>(0, bytes.pubseekoff(0, std::ios::end, std::ios::in))),
      m_stop(std::move(stop)) {
    seek(0);
}

void Input::seek(std::uint64_t position) {
    m_position = std::min(position, m_size);
    if (!m_turn)
        m_bytes.pubseekpos(static_cast<std::streamoff>(m_position), std::ios::in);
}

Input Input::fork() {
    if (!m_turn)
        m_turn = std::make_shared<std::mutex>();
    return *this;
}

std::string Input::peek(std::size_t count) {
    const std::uint64_t start = m_position;
    std::string bytes(std::min<std::uint64_t>(count, remaining()), 0);
    readExactly(bytes.data(), bytes.size());
    seek(start);
    return bytes;
}

int Input::nextByte() {
    unsigned char byte = 0;
    if (remaining() == 0)
        return EOF;
    readExactly(&byte, 1);
    return byte;
}

std::size_t Input::read(void* to, std::size_t count) noexcept {
    const auto wanted =
        static_cast<std::streamsize>(m_stop.stop_requested() ? 0 : std::min<std::uint64_t>(count, remaining()));
    std::size_t got = 0;
    try {
        if (!m_turn) {
            got = m_bytes.sgetn(static_cast<char*>(to), wanted);
        } else if (const auto* file = dynamic_cast<const FileReader*>(&m_bytes)) {
            got = file->readAt(m_position, {static_cast<char*>(to), static_cast<std::size_t>(wanted)});
        } else {
            const std::scoped_lock lock(*m_turn);
            m_bytes.pubseekpos(static_cast<std::streamoff>(m_position), std::ios::in);
            got = m_bytes.sgetn(static_cast<char*>(to), wanted);
        }
    } catch (const std::ios::failure& failure) {
        m_readFailure = failure.code().message();
    }
    m_position += got;
    m_hitEnd = m_hitEnd || got < count;
    return got;
}

void Input::readExactly(void* to, std::size_t count) {
    if (read(to, count) != count)
        throw failure({});
}

void Input::throwIfStopped() const {
    if (m_stop.stop_requested())
        throw Error("cancelled");
}

Error Input::failure(std::string_view complaint) const {
    if (!m_readFailure.empty())
        return Error(m_readFailure);
    if (m_hitEnd)
        return cutShort();
    for (const char* sign :
         {"not supported", "unsupported", "not implemented", "not configured", "not handle", "only supported"}) {
        if (lowered(complaint).find(sign) != std::string::npos)
            return unsupportedForm(std::string(complaint));
    }
    return damagedFile(complaint.empty() ? "its pixels cannot be decoded" : std::string(complaint));
}

} // namespace umatscope
