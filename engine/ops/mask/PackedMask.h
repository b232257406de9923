#pragma once

#include "engine/ocl/KernelArg.h"
#include "engine/ocl/UMat.h"

namespace umatscope {

/// How a mask's bits lie in a buffer. kernels/masks/mask.cl describes it.
struct MaskLayout {
    int rows = 0;
    int cols = 0;
    std::uint32_t stride = 0;
    std::uint32_t margin = 0;

    /// With at least that margin, and both the margin and the stride in multiples of `lanes`.
    static MaskLayout of(const Shape& shape, std::size_t margin = 1, std::size_t lanes = 1);
    /// The layout in which masks pass between steps. Its margin suits the largest disc of the morphology.
    static MaskLayout between(const Shape& shape, const DeviceInfo& device) { return of(shape, 6, lanesOn(device)); }
    /// The words that a work-item of the morphology takes.
    static std::size_t lanesOn(const DeviceInfo& device) { return device.kind == DeviceKind::Cpu ? 8 : 1; }

    std::uint32_t words() const { return rows * stride + margin; }
    std::size_t bytes() const { return sizeof(std::uint32_t) * words(); }
    KernelArg arguments() const { return KernelArg::Constants({rows, cols, stride, margin}); }
};

/// A mask on a device, with one bit for each pixel. Copies share the bits.
struct PackedMask {
    std::shared_ptr<UMat> memory;
    MaskLayout layout;

    const cl::Buffer& bits() const { return memory->buffer(); }
};

} // namespace umatscope
