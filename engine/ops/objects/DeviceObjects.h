#pragma once

#include "engine/ocl/MatPool.h"
#include "engine/ops/objects/DeviceLabels.h"

namespace umatscope {

/// Measures and paints labelled objects. An object of this class serves one device. `grey` has one channel.
class DeviceObjects {
public:
    /// The table lies in a buffer of `tables`.
    ObjectTable measure(ProgramCache& cache, const DeviceLabels& labels, const UMat& grey, MatPool& tables);
    /// `dst` is u8 with three channels.
    void paint(ProgramCache& cache, const DeviceLabels& labels, const UMat& grey, const ObjectStyle& style, UMat& dst);

private:
    ScratchBuffer m_bounds;
    ScratchBuffer m_colours;
};

} // namespace umatscope
