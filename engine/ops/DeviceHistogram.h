#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/ocl/ScratchBuffer.h"
#include "engine/ocl/UMat.h"
#include "engine/ops/Histogram.h"

namespace umatscope {

/// Counts a UMat, or a view, where it lies. An object serves one device, and keeps its buffers between calls.
class DeviceHistogram {
public:
    struct Result {
        Histogram histogram;
        Lookup lookup;
    };

    Result count(ProgramCache& cache, const UMat& src);

private:
    Range measureRange(Program& program, const UMat& src);

    ScratchBuffer m_edges;
    ScratchBuffer m_partials;
};

} // namespace umatscope
