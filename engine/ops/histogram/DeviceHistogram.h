#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/ocl/ScratchBuffer.h"
#include "engine/ocl/UMat.h"
#include "engine/ops/histogram/Histogram.h"
#include "engine/ops/histogram/SplitSums.h"

namespace umatscope {

/// A UMat or a view of one, with the same part of its no-data mask if it has any.
struct DeviceSamples {
    DeviceSamples(UMat pixels, std::optional<UMat> without = {})
        : src(std::move(pixels)), noDataMask(std::move(without)) {}

    UMat src;
    std::optional<UMat> noDataMask;
};

/// Counts samples where they lie. An object serves one device, and keeps its buffers between calls.
class DeviceHistogram {
public:
    Histogram count(ProgramCache& cache, const DeviceSamples& samples);

    /// Partial histograms on the device, each with one slot more than it has bins.
    struct Partials {
        cl::Buffer counts;
        std::int32_t number = 0;
    };
    /// Only queues the counting, for a depth with one bin a value. `use` must queue a kernel that clears the counts.
    void queueCount(ProgramCache& cache, const DeviceSamples& samples, const std::function<void(const Partials&)>& use);

    /// The lowest and highest finite sample, or 0 to 0.
    Range range(ProgramCache& cache, const DeviceSamples& samples);
    /// The samples that the threshold finds above `thresh`.
    std::size_t countAbove(ProgramCache& cache, const DeviceSamples& samples, double thresh);

    SplitSums splitSums(ProgramCache& cache, const DeviceSamples& samples, const SplitRule& rule);

private:
    Range measureRange(Program& program, const DeviceSamples& samples);

    ScratchBuffer m_edges;
    ScratchBuffer m_partials;
    ScratchBuffer m_counts;
    ScratchBuffer m_queuedCounts;
    /// How many of those are known to be 0.
    std::size_t m_clearedSlots = 0;
    /// What `m_counts` holds. Empty while that is not known.
    std::vector<std::uint32_t> m_counted;
};

} // namespace umatscope
