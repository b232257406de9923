#include "engine/ocl/ScratchBuffer.h"

#include "engine/ocl/Status.h"
#include "engine/ocl/UMat.h"

namespace umatscope {

const cl::Buffer& ScratchBuffer::reserve(const Device& device, std::size_t bytes) {
    if (bytes > m_bytes) {
        *this = {};
        m_buffer = allocateBuffer(device, bytes);
        m_bytes = bytes;
    }
    return m_buffer;
}

const cl::Buffer& ScratchBuffer::zeroed(const Device& device, std::size_t bytes) {
    check(device.queue().enqueueFillBuffer(reserve(device, bytes), cl_uint{0}, 0, bytes), "clear a buffer");
    return m_buffer;
}

const cl::Buffer& ScratchBuffer::filled(const Device& device, std::span<const std::byte> content) {
    check(
        device.queue().enqueueWriteBuffer(reserve(device, content.size()), CL_TRUE, 0, content.size(), content.data()),
        "fill a buffer");
    return m_buffer;
}

void ScratchBuffer::readBytes(const Device& device, std::span<std::byte> out) const {
    const Timed timed(device.recorder(), Event::Kind::Download, "table");
    check(device.queue().enqueueReadBuffer(m_buffer, CL_TRUE, 0, out.size(), out.data()), "read a buffer");
}

} // namespace umatscope
