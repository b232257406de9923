#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/ocl/ScratchBuffer.h"
#include "engine/ocl/UMat.h"
#include "engine/ops/local/LocalParams.h"

namespace umatscope {

/// The local thresholds as kernels. An object serves one device, and keeps its buffers between calls.
class DeviceLocal {
public:
    /// `dst` is given the shape of `src`, and must not overlap it. f32 needs a device with fp64.
    void threshold(ProgramCache& cache, const UMat& src, UMat& dst, const ThresholdParams& output,
                   const LocalParams& local, const std::stop_token& stop = {});

private:
    struct Job;

    /// False if tiles do not serve here.
    bool runInTiles(const Job& job);
    void runInBands(const Job& job, bool surveys);
    const cl::Buffer& weightsFor(const UMat& src, const LocalParams& local);

    ScratchBuffer m_sums;
    ScratchBuffer m_weights;
    ScratchBuffer m_survey;
};

} // namespace umatscope
