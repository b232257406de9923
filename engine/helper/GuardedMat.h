#pragma once

#include "engine/ocl/UMat.h"

namespace umatscope {

/// A UMat with a known pattern before and after it, which shows whether a kernel wrote outside.
class GuardedMat {
public:
    /// Middle grey, and neither 0 nor 255, which a threshold writes most.
    static constexpr std::uint8_t pattern = 0x85;

    GuardedMat(const Device& device, const Shape& shape);

    UMat& mat() { return m_mat; }

    /// Fills the pixels with the pattern too, so that those a kernel skips do not keep an earlier result.
    void wipe(std::uint8_t with = pattern) const;

    /// Where a guard was written, such as "16 bytes after the end". Empty if both are whole.
    std::string damage() const;

private:
    void fill(std::size_t offset, std::size_t bytes, std::uint8_t with = pattern) const;

    std::size_t m_bytes;
    cl::Buffer m_whole;
    UMat m_mat;
};

} // namespace umatscope
