#include "engine/ocl/ScratchBuffer.h"

#include "engine/ocl/Status.h"
#include "engine/ocl/UMat.h"

namespace umatscope {

const cl::Buffer& ScratchBuffer::reserve(const Device& device, std::size_t bytes) {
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
    const Timed timed(device.recorder(), Event::Kind::Upload, "table");
    check(
        device.queue().enqueueWriteBuffer(reserve(device, content.size()), CL_TRUE, 0, content.size(), content.data()),
        "fill a buffer");
    return m_buffer;
}

void ScratchBuffer::readBytes(const Device& device, std::span<std::byte> out, std::size_t offset) const {
    const Timed timed(device.recorder(), Event::Kind::Download, "table");
    check(device.queue().enqueueReadBuffer(m_buffer, CL_TRUE, offset, out.size(), out.data()), "read a buffer");
}

} // namespace umatscope
