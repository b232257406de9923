#pragma once

#include "engine/ocl/ScratchBuffer.h"
#include "engine/ops/PixelWork.h"

#include <optional>

namespace umatscope {

// The lowest or highest sample of the square around each pixel, as cv::erode and cv::dilate give it. The square's
// anchor is at `size / 2`. NaN, and what lies beyond the border, is left out.

enum class Extreme : bool { Lowest, Highest };

inline Rect squareOf(int size) {
    return {-(size / 2), -(size / 2), size, size};
}

Image hostExtremes(const Image& src, int size, Extreme extreme, const std::stop_token& stop);

/// An object serves one device and keeps its buffers between calls. The UMats are no views.
class DeviceExtremes {
public:
    /// It has the kernels `hat` and `bernsen` too.
    static std::shared_ptr<Program> programFor(ProgramCache& cache, const UMat& src);

    /// Takes the extreme over the `box` around each pixel, whose anchor is at 0, 0.
    /// A `second` extreme is taken of the first one's result. `dst` is laid out as `src`.
    void filter(Program& program, const UMat& src, const Rect& box, Extreme first, std::optional<Extreme> second,
                const cl::Buffer& dst, const std::stop_token& stop);

private:
    std::array<ScratchBuffer, 2> m_passes;
    ScratchBuffer m_shrunk;
};

} // namespace umatscope
