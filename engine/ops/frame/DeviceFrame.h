#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/ocl/ScratchBuffer.h"
#include "engine/ocl/UMat.h"
#include "engine/ops/frame/Scene.h"

namespace umatscope {

/// Draws frames where the pictures lie. An object serves one device, and keeps its buffer between calls.
class DeviceFrame {
public:
    /// Like renderAveraged below scale 1, and like renderNearest from there on. Data deeper than 8 bits can come
    /// out one level apart. The pictures are of one depth, and are no views.
    void render(ProgramCache& cache, const Scene& scene, const FrameGeometry& geometry,
                const PerPicture<const UMat*>& pictures, UMat& frame);

private:
    const cl::Buffer& spansFor(const Device& device, const FrameGeometry& geometry);

    ScratchBuffer m_spans;
    std::optional<FrameGeometry> m_spanned;
};

} // namespace umatscope
