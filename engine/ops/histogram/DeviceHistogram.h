#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/ocl/ScratchBuffer.h"
#include "engine/ocl/UMat.h"
#include "engine/ops/histogram/Histogram.h"
#include "engine/ops/histogram/SplitSums.h"

namespace umatscope {

/// Counts a UMat, or a view, where it lies. An object serves one device, and keeps its buffers between calls.
class DeviceHistogram {
public:
    Histogram count(ProgramCache& cache, const UMat& src);

    /// The samples that the threshold finds above `thresh`.
    std::size_t countAbove(ProgramCache& cache, const UMat& src, double thresh);

    SplitSums splitSums(ProgramCache& cache, const UMat& src, const SplitRule& rule);

private:
    Range measureRange(Program& program, const UMat& src);

    ScratchBuffer m_edges;
    ScratchBuffer m_partials;
    ScratchBuffer m_counts;
    /// What `m_counts` holds. Empty while that is not known.
    std::vector<std::uint32_t> m_counted;
};

} // namespace umatscope
