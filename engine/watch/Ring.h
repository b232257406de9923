#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace umatscope {

/// The content of a spool: a file that one watched process and the collector both map. The process never waits for the
/// collector, makes no system call for a message, and loses none in a crash. A file of zeros is an empty ring.
class Ring {
public:
    static constexpr std::size_t capacity = std::size_t{32} << 20;

    /// For one thread at a time. It fails unless `spare` bytes stay free.
    bool push(std::string_view message, std::size_t spare) {
        const std::uint64_t end = m_written.load(std::memory_order_relaxed);
        const std::uint64_t length = message.size();
        if (end - m_read.load(std::memory_order_acquire) + sizeof(length) + length + spare > capacity)
            return false;
        copyIn(end, &length, sizeof(length));
        copyIn(end + sizeof(length), message.data(), length);
        m_written.store(end + sizeof(length) + length, std::memory_order_release);
        return true;
    }

    /// Fails if there is no message, or if the process has overwritten the ring with nonsense.
    bool pop(std::string& message) {
        const std::uint64_t start = m_read.load(std::memory_order_relaxed);
        const std::uint64_t waiting = m_written.load(std::memory_order_acquire) - start;
        std::uint64_t length = 0;
        if (waiting < sizeof(length) || waiting > capacity)
            return false;
        copyOut(start, &length, sizeof(length));
        if (length > waiting - sizeof(length))
            return false;
        message.resize(length);
        copyOut(start + sizeof(length), message.data(), length);
        m_read.store(start + sizeof(length) + length, std::memory_order_release);
        return true;
    }

    void noteLostCall() { ++m_lostCalls; }
    std::uint64_t takeLostCalls() { return m_lostCalls.exchange(0); }

private:
    void copyIn(std::uint64_t place, const void* from, std::size_t count) {
        const std::size_t first = std::min(count, capacity - place % capacity);
        std::memcpy(m_bytes.data() + place % capacity, from, first);
        std::memcpy(m_bytes.data(), static_cast<const char*>(from) + first, count - first);
    }
    void copyOut(std::uint64_t place, void* to, std::size_t count) const {
        const std::size_t first = std::min(count, capacity - place % capacity);
        std::memcpy(to, m_bytes.data() + place % capacity, first);
        std::memcpy(static_cast<char*>(to) + first, m_bytes.data(), count - first);
    }

    alignas(64) std::atomic<std::uint64_t> m_written;
    alignas(64) std::atomic<std::uint64_t> m_read;
    std::atomic<std::uint64_t> m_lostCalls;
    std::array<char, capacity> m_bytes;
};

} // namespace umatscope
