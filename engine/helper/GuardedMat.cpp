#include "engine/helper/GuardedMat.h"

#include "engine/ocl/Status.h"

#include <fmt/core.h>

namespace umatscope {
namespace {

constexpr std::size_t guardBytes = 1 << 17;

cl::Buffer interior(cl::Buffer whole, std::size_t bytes) {
    const cl_buffer_region region{guardBytes, bytes};
    cl_int status = CL_SUCCESS;
    cl::Buffer part = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    check(status, "set up guard bytes");
    return part;
}

} // namespace

GuardedMat::GuardedMat(const Device& device, const Shape& shape)
    : m_bytes(UMat::stepFor(shape) * shape.height), m_whole(allocateBuffer(device, m_bytes + 2 * guardBytes)),
      m_mat(device, shape, interior(m_whole, m_bytes)) {
    fill(0, m_bytes + 2 * guardBytes);
}

void GuardedMat::fill(std::size_t offset, std::size_t bytes, std::uint8_t with) const {
    // A row's step is a multiple of 16, and a long pattern fills faster.
    std::array<cl_uchar, 16> block{};
    block.fill(with);
    check(m_mat.device().queue().enqueueFillBuffer(m_whole, block, offset, bytes), "fill a buffer");
    check(m_mat.device().queue().finish(), "fill a buffer");
}

void GuardedMat::wipe(std::uint8_t with) const {
    fill(guardBytes, m_bytes, with);
}

std::string GuardedMat::damage() const {
    static const std::vector<cl_uchar> whole(guardBytes, pattern);
    std::vector<cl_uchar> guard(guardBytes);
    for (const bool after : {true, false}) {
        check(m_mat.device().queue().enqueueReadBuffer(m_whole, CL_TRUE, after ? guardBytes + m_bytes : 0, guardBytes,
                                                       guard.data()),
              "read guard bytes");
        if (guard == whole)
            continue;
        const std::size_t changed = guardBytes - std::ranges::count(guard, pattern);
        return fmt::format("{} byte{} {}", changed, changed == 1 ? "" : "s",
                           after ? "after the end" : "before the start");
    }
    return {};
}

} // namespace umatscope
