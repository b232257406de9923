#pragma once

#include "engine/ops/mask/HostMask.h"
#include "engine/ops/objects/Objects.h"

namespace umatscope {

// The plain versions: the reference for the kernels, and the fallback without a device.

/// The id of each pixel's object, or 0.
struct HostLabels {
    int width = 0;
    int height = 0;
    std::vector<std::uint32_t> ids;
    std::uint32_t count = 0;

    static HostLabels of(const HostMask& mask, Connectivity connectivity);
    static HostLabels ofMask(const Image& image, Connectivity connectivity) {
        return of(HostMask::ofNonZero(image), connectivity);
    }

    std::vector<ObjectRun> runs() const;

    /// It is 0 beyond the border too.
    std::uint32_t at(int x, int y) const {
        return x < 0 || y < 0 || x >= width || y >= height ? 0 : ids[static_cast<std::size_t>(y) * width + x];
    }
};

Table hostMeasure(const HostLabels& labels, const Image& grey);
Image hostPaint(const HostLabels& labels, const Image& image, const ObjectStyle& style);

} // namespace umatscope
