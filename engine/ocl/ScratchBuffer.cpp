#include "engine/ocl/ScratchBuffer.h"

#include "engine/ocl/Status.h"
#include "engine/ocl/UMat.h"

namespace umatscope {

/// The bytes of a write, which must stay until it has run.
struct ScratchBuffer::Filling {
    explicit Filling(std::span<const std::byte> bytes) : content(bytes.begin(), bytes.end()) {}
    Filling(const Filling&) = delete;
    Filling& operator=(const Filling&) = delete;
    ~Filling() {
        if (written() != nullptr)
            written.wait();
    }

    std::vector<std::byte> content;
    cl::Event written;
};

const cl::Buffer& ScratchBuffer::reserve(const Device& device, std::size_t bytes) {
    m_holdsFilling = false;
    if (bytes > m_bytes) {
        *this = {};
        // With some room, for sizes that follow a slider.
        const std::size_t roomy = bytes + bytes / 4;
        const std::size_t room = bytes < (64U << 20) && roomy <= device.info().maxAllocationBytes ? roomy : bytes;
        m_buffer = allocateBuffer(device, room);
        m_bytes = room;
    }
    return m_buffer;
}

const cl::Buffer& ScratchBuffer::zeroed(const Device& device, std::size_t bytes) {
    check(device.queue().enqueueFillBuffer(reserve(device, bytes), cl_uint{0}, 0, bytes), "clear a buffer");
    return m_buffer;
}

const cl::Buffer& ScratchBuffer::filled(const Device& device, std::span<const std::byte> content) {
    if (m_holdsFilling && std::ranges::equal(content, m_filling->content))
        return m_buffer;
    const Timed timed(device.recorder(), Event::Kind::Upload, "table");
    reserve(device, content.size());
    m_filling = std::make_shared<Filling>(content);
    check(device.queue().enqueueWriteBuffer(m_buffer, CL_FALSE, 0, content.size(), m_filling->content.data(), nullptr,
                                            &m_filling->written),
          "fill a buffer");
    m_holdsFilling = true;
    return m_buffer;
}

void readBytes(const cl::Buffer& buffer, const Device& device, std::span<std::byte> out, std::size_t offset) {
    const Timed timed(device.recorder(), Event::Kind::Download, "table");
    check(device.queue().enqueueReadBuffer(buffer, CL_TRUE, offset, out.size(), out.data()), "read a buffer");
}

} // namespace umatscope
