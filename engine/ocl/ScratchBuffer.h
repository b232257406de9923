#pragma once

#include "engine/ocl/Device.h"

#include <span>

namespace umatscope {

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

    /// `count` elements from the `first`, once the queue has finished.
    template <class T>
    std::vector<T> read(const Device& device, std::size_t count, std::size_t first = 0) const {
        std::vector<T> values(count);
        readBytes(device, std::as_writable_bytes(std::span(values)), first * sizeof(T));
        return values;
    }

private:
    void readBytes(const Device& device, std::span<std::byte> out, std::size_t offset) const;

    struct Filling;

    cl::Buffer m_buffer;
    std::shared_ptr<Filling> m_filling;
    bool m_holdsFilling = false;
    std::size_t m_bytes = 0;
};

} // namespace umatscope
