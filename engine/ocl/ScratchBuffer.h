#pragma once

#include "engine/ocl/Device.h"

#include <span>

namespace umatscope {

void readBytes(const cl::Buffer& buffer, const Device& device, std::span<std::byte> out, std::size_t offset);

/// `count` elements from the `first`, once the queue has finished.
template <class T>
std::vector<T> readFrom(const cl::Buffer& buffer, const Device& device, std::size_t count, std::size_t first) {
    std::vector<T> values(count);
    readBytes(buffer, device, std::as_writable_bytes(std::span(values)), first * sizeof(T));
    return values;
}

/// Device memory for an operation's own data. It only grows, because allocating on a GPU costs more than a kernel.
class ScratchBuffer {
public:
    /// A buffer of at least `bytes`, with unspecified content. It must always be asked for the same device.
    const cl::Buffer& reserve(const Device& device, std::size_t bytes);

    const cl::Buffer& zeroed(const Device& device, std::size_t bytes);
    /// It does not wait, and writes nothing if the buffer was last asked for with the same content. So a kernel that
    /// writes to the buffer must get it from `reserve`.
    const cl::Buffer& filled(const Device& device, std::span<const std::byte> content);

    const cl::Buffer& buffer() const { return m_buffer; }

    template <class T>
    std::vector<T> read(const Device& device, std::size_t count, std::size_t first = 0) const {
        return readFrom<T>(m_buffer, device, count, first);
    }

private:
    struct Filling;

    cl::Buffer m_buffer;
    std::shared_ptr<Filling> m_filling;
    bool m_holdsFilling = false;
    std::size_t m_bytes = 0;
};

} // namespace umatscope
