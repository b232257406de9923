#pragma once

#include "engine/ocl/UMat.h"

namespace umatscope {

/// A buffer with a known pattern before and after it, which shows whether a kernel wrote outside.
class GuardedBuffer {
public:
    /// Middle grey, and neither 0 nor 255, which a threshold writes most.
    static constexpr std::uint8_t pattern = 0x85;
    /// A long pattern fills faster.
    static constexpr std::size_t blockBytes = 16;

    static constexpr std::size_t guardBytes = 1 << 17;

    GuardedBuffer(const Device& device, std::size_t bytes);
    /// With both guards.
    const cl::Buffer& whole() const { return m_whole; }

    const cl::Buffer& inside() const { return m_inside; }
    UMat mat(const Shape& shape, std::size_t step) const {
        return step == UMat::stepFor(shape) ? UMat(m_device, shape, m_inside)
                                            : UMat::borrowed(m_device, shape, m_inside, step, 0);
    }

    /// For a UMat: fills its pixels too, so that those a kernel skips do not keep an earlier result.
    void wipe(std::uint8_t with = pattern) const;
    void write(std::string_view bytes) const;
    void read(std::string& bytes) const;

    /// Gives both guards another pattern, which also fills the inside.
    void guardWith(std::uint8_t with);

    /// Where a guard was written, such as "16 bytes after the end". Empty if both are whole.
    std::string damage() const;

private:
    void fill(std::size_t offset, std::size_t bytes, std::uint8_t with) const;

    const Device& m_device;
    std::size_t m_bytes;
    std::uint8_t m_guard = pattern;
    cl::Buffer m_whole;
    cl::Buffer m_inside;
};

} // namespace umatscope
