#pragma once

#include "engine/ocl/MatPool.h"
#include "engine/ops/objects/DeviceLabels.h"

namespace umatscope {

/// Measures and paints labelled objects. An object of this class serves one device. `grey` has one channel.
class DeviceObjects {
public:
    /// For labels that are queued, the function that it gives may be called only among the call's completions.
    std::function<Table()> measure(ProgramCache& cache, const DeviceLabels& labels, const UMat& grey);
    /// `dst` is u8 with three channels.
    void paint(ProgramCache& cache, const DeviceLabels& labels, const UMat& image, const ObjectStyle& style, UMat& dst);

private:
    /// A table lies in one of its buffers for as long as it lives.
    std::shared_ptr<MatPool> m_tables;
    ScratchBuffer m_bounds;
    ScratchBuffer m_colours;
};

} // namespace umatscope
