#pragma once

#include "engine/ops/PixelWork.h"
#include "engine/ops/mask/PackedMask.h"

#include <optional>

namespace umatscope {

/// Which samples become set bits.
struct MaskRule {
    /// Without it, those that are not zero.
    std::optional<double> above;
    bool inverts = false;
};

/// For a UMat of one channel that is no view.
void pack(ProgramCache& cache, const UMat& src, const MaskRule& rule, const MaskLayout& layout, const cl::Buffer& bits);
void unpack(ProgramCache& cache, const cl::Buffer& bits, const MaskLayout& layout, double forSet, UMat& dst);

std::size_t countBits(DeviceResources& resources, const PackedMask& mask);

/// What copyMask does on its way.
struct MaskChange {
    bool inverts = false;
    /// Its set bits are cleared in the copy, after any inversion. It has the layout of the copy.
    const PackedMask* without = nullptr;
};

/// The two layouts can differ in their margins.
void copyMask(ProgramCache& cache, const Device& device, const cl::Buffer& src, const MaskLayout& srcLayout,
              const MaskChange& change, const MaskLayout& layout, const cl::Buffer& dst);

inline void copyMask(ProgramCache& cache, const PackedMask& src, const MaskChange& change, const MaskLayout& layout,
                     const cl::Buffer& dst) {
    copyMask(cache, src.memory->device(), src.bits(), src.layout, change, layout, dst);
}

/// The mask without the no-data that is the call's other input, if there is any.
PackedMask withoutNoData(const DeviceCall& call, const PackedMask& mask);

/// A word whose bits all are `bit`.
constexpr std::uint32_t wordOf(bool bit) {
    return bit ? ~0U : 0U;
}

} // namespace umatscope
