#pragma once

#include "engine/platform/Error.h"

#include <cstdint>
#include <memory>
#include <mutex>
#include <stop_token>
#include <streambuf>

namespace umatscope {

/// The bytes of an image file, for decoders. A stop request makes every read fail, which ends any decoder soon.
class Input {
public:
    /// `bytes` must be seekable. Reading starts at their beginning.
    explicit Input(std::streambuf& bytes, std::stop_token stop = {});

    /// The same bytes with a position of their own, for another thread. It must not be called while one of them reads.
    Input fork();

    std::uint64_t size() const { return m_size; }
    std::uint64_t position() const { return m_position; }
    std::uint64_t remaining() const { return m_size - m_position; }

    /// A place past the end is taken as the end, so that the next read finds the file cut short.
    void seek(std::uint64_t position);

    /// Up to `count` bytes, which stay to be read.
    std::string peek(std::size_t count);

    /// The next byte, or EOF.
    int nextByte();

    /// Never throws, so that C libraries can call it. Returns the number of bytes read.
    std::size_t read(void* to, std::size_t count) noexcept;

    /// Throws `cutShort()` unless all the bytes are there.
    void readExactly(void* to, std::size_t count);

    void throwIfStopped() const;

    /// Whether any read has got fewer bytes than it asked for.
    bool hasHitEnd() const { return m_hitEnd; }

    /// The error for a library's complaint: "cut short" if a read has hit the end, "unsupported" if the
    /// library says so, and "damaged" otherwise.
    Error failure(std::string_view complaint) const;

    static Error cutShort() { return Error("the file is cut short"); }

private:
    std::streambuf& m_bytes;
    std::uint64_t m_size = 0;
    std::uint64_t m_position = 0;
    std::stop_token m_stop;
    bool m_hitEnd = false;
    std::string m_readFailure;
    /// Null until there is a fork.
    std::shared_ptr<std::mutex> m_turn;
};

inline Error unsupportedForm(const std::string& form) {
    return Error("unsupported form: " + form);
}

inline Error damagedFile(const std::string& fault) {
    return Error("the file is damaged: " + fault);
}

} // namespace umatscope
