#pragma once

#include "engine/base/Error.h"

#include <QIODevice>

#include <stop_token>

namespace umatscope {

/// The bytes of an image file, for decoders. A stop request makes every read fail, which ends any decoder soon.
class Input {
public:
    /// `device` must be open and seekable.
    explicit Input(QIODevice& device, std::stop_token stop = {}) : m_device(device), m_stop(std::move(stop)) {}

    QIODevice& device() { return m_device; }
    std::uint64_t remaining() const { return std::max<qint64>(0, m_device.size() - m_device.pos()); }

    /// Never throws, so that C libraries can call it. Returns the number of bytes read.
    std::size_t read(void* to, std::size_t count) noexcept;

    /// Throws `cutShort()` unless all the bytes are there.
    void readExactly(void* to, std::size_t count);

    void throwIfStopped() const;

    /// Whether any read has got fewer bytes than it asked for.
    bool hasHitEnd() const { return m_hitEnd; }

    /// The error for a library's complaint: "cut short" if a read has hit the end, and "damaged" otherwise.
    Error failure(std::string_view complaint) const;

    static Error cutShort() { return Error("the file is cut short"); }

private:
    QIODevice& m_device;
    std::stop_token m_stop;
    bool m_hitEnd = false;
    bool m_readFailed = false;
};

inline Error unsupportedForm(const std::string& form) {
    return Error("unsupported form: " + form);
}

inline Error damagedFile(const std::string& fault) {
    return Error("the file is damaged: " + fault);
}

} // namespace umatscope
