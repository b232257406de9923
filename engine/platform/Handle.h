#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace umatscope {

/// Owns what the system has opened: a file descriptor, or a handle of Windows, of which 32 bits count.
class Handle {
public:
    explicit Handle(int number = -1) : m_number(number) {}
    Handle(Handle&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(m_number, other.m_number);
        return *this;
    }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle();

    int get() const { return m_number; }
    /// Leaves it open for good, or to another owner.
    int release() { return std::exchange(m_number, -1); }
    explicit operator bool() const { return m_number >= 0; }

private:
    int m_number;
};

/// Why this thread's latest call of the system failed.
std::string systemErrorText();

/// Waits for room where it must. On failure, systemErrorText has the cause.
bool writeAll(int handle, std::string_view bytes);

} // namespace umatscope
