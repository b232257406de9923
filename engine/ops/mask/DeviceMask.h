#pragma once

#include "engine/ops/PixelWork.h"

#include <optional>

namespace umatscope {

/// How a mask's bits lie in a buffer. kernels/mask.cl describes it.
struct MaskLayout {
    int rows = 0;
    int cols = 0;
    std::uint32_t stride = 0;
    std::uint32_t margin = 0;

    /// With at least that margin, and both the margin and the stride in multiples of `lanes`.
    static MaskLayout of(const Shape& shape, std::size_t margin = 1, std::size_t lanes = 1);

    std::uint32_t words() const { return rows * stride + margin; }
    std::size_t bytes() const { return sizeof(std::uint32_t) * words(); }
    KernelArg arguments() const { return KernelArg::Constants({rows, cols, stride, margin}); }
};

/// Which samples become set bits.
struct MaskRule {
    /// Without it, those that are not zero.
    std::optional<double> above;
    bool inverts = false;
};

/// For a UMat of one channel that is no view.
void pack(ProgramCache& cache, const UMat& src, const MaskRule& rule, const MaskLayout& layout, const cl::Buffer& bits);
void unpack(ProgramCache& cache, const cl::Buffer& bits, const MaskLayout& layout, double forSet, double forClear,
            UMat& dst);

/// A word whose bits all are `bit`.
constexpr std::uint32_t wordOf(bool bit) {
    return bit ? ~0U : 0U;
}

} // namespace umatscope
