#include "engine/userkernel/staging/GuardedBuffer.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Status.h"

#include <fmt/format.h>

#include <algorithm>

namespace umatscope {
namespace {

cl::Buffer interior(cl::Buffer whole, std::size_t bytes) {
    const cl_buffer_region region{GuardedBuffer::guardBytes, bytes};
    cl_int status = CL_SUCCESS;
    cl::Buffer part = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    check(status, "set up guard bytes");
    return part;
}

} // namespace

GuardedBuffer::GuardedBuffer(const Device& device, std::size_t bytes)
    : m_device(device), m_bytes(bytes), m_whole(allocateBuffer(device, roundUp(bytes, blockBytes) + 2 * guardBytes)),
      m_inside(interior(m_whole, bytes)) {
    fill(0, roundUp(bytes, blockBytes) + 2 * guardBytes, pattern);
}

void GuardedBuffer::fill(std::size_t offset, std::size_t bytes, std::uint8_t with) const {
    std::array<cl_uchar, blockBytes> block{};
    block.fill(with);
    const std::size_t rest = bytes % blockBytes;
    if (bytes > rest)
        check(m_device.queue().enqueueFillBuffer(m_whole, block, offset, bytes - rest), "fill a buffer");
    if (rest > 0)
        check(m_device.queue().enqueueFillBuffer(m_whole, with, offset + bytes - rest, rest), "fill a buffer");
    check(m_device.queue().finish(), "fill a buffer");
}

void GuardedBuffer::wipe(std::uint8_t with) const {
    fill(guardBytes, m_bytes, with);
}

void GuardedBuffer::write(std::string_view bytes) const {
    const Timed timed(m_device.recorder(), Event::Kind::Upload, "buffer");
    check(m_device.queue().enqueueWriteBuffer(m_inside, CL_TRUE, 0, bytes.size(), bytes.data()), "upload a buffer");
}

void GuardedBuffer::read(std::string& bytes) const {
    const Timed timed(m_device.recorder(), Event::Kind::Download, "buffer");
    bytes.resize(m_bytes);
    check(m_device.queue().enqueueReadBuffer(m_inside, CL_TRUE, 0, m_bytes, bytes.data()), "download a buffer");
}

void GuardedBuffer::guardWith(std::uint8_t with) {
    fill(0, roundUp(m_bytes, blockBytes) + 2 * guardBytes, m_guard = with);
}

std::string GuardedBuffer::damage() const {
    const std::vector<cl_uchar> whole(guardBytes, m_guard);
    std::vector<cl_uchar> guard(guardBytes);
    for (const bool after : {true, false}) {
        check(m_device.queue().enqueueReadBuffer(m_whole, CL_TRUE, after ? guardBytes + m_bytes : 0, guardBytes,
                                                 guard.data()),
              "read guard bytes");
        if (guard == whole)
            continue;
        const std::size_t changed = guardBytes - std::ranges::count(guard, m_guard);
        return fmt::format("{} byte{} {}", changed, changed == 1 ? "" : "s",
                           after ? "after the end" : "before the start");
    }
    return {};
}

} // namespace umatscope
