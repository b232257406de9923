#pragma once

#include "engine/image/Image.h"

#include <vector>

namespace umatscope {

/// The counts of an image's samples, over all its channels.
struct Histogram {
    /// 8-bit and 16-bit data get one bin a value. Wider data gets 256 bins over its finite range.
    static bool isBinned(Depth depth) { return sampleBytes(depth) > 2; }
    static std::size_t binsFor(Depth depth) { return sampleBytes(depth) == 2 ? 65536 : 256; }

    Depth depth = Depth::U8;
    /// What the bins cover: the depth's limits, or the lowest and highest finite sample if they are binned.
    Range range;
    std::vector<std::uint64_t> counts;
    /// NaN and infinities, which are in no bin.
    std::uint64_t nonFinite = 0;

    /// A bin's value, or its centre if the data is binned. Fractions of a bin lie in between.
    double valueOf(double bin) const;

    /// Where a binned histogram's bin starts. The edge after the last bin is the highest sample.
    double edge(double bin) const {
        return std::lerp(range.lowest, range.highest, bin / static_cast<double>(counts.size()));
    }

    /// Every edge in the samples' own type, which is how both the host and the kernel compare.
    template <class T>
    std::vector<T> edges() const {
        std::vector<T> all;
        for (std::size_t bin = 0; bin <= counts.size(); ++bin) {
            const double value = edge(static_cast<double>(bin));
            all.push_back(saturate<T>(std::is_integral_v<T> ? std::ceil(value) : value));
        }
        return all;
    }

    bool operator==(const Histogram&) const = default;
};

/// The plain version of the histogram: the reference for the kernel, and the fallback without a device.
Histogram hostHistogram(const Image& image);

/// With no sample yet. `range` counts only if the depth is binned.
Histogram emptyHistogram(Depth depth, const Range& range);
/// Leaves out the samples that lie beyond its range.
void addSamples(Histogram& histogram, const Image& image);

} // namespace umatscope
