#pragma once

#include "engine/files/Footage.h"
#include "engine/files/video/Ffmpeg.h"

namespace umatscope {

/// Makes pixels of decoded frames, as FFmpeg's own command does: by each frame's range and matrix.
class FrameConverter {
public:
    /// `displayMatrix` can be null.
    Decoded convert(const AVFrame& frame, const std::int32_t* displayMatrix, const FrameWish& wish);

private:
    /// What the scaler was made for.
    using Form = std::tuple<int, int, int, AVColorSpace, AVColorRange>;

    void prepare(const AVFrame& frame);

    Form m_form;
    Shape m_shape;
    /// Null for grey samples, which are copied.
    FfmpegPointer<SwsContext> m_scaler;
    /// Where the frames can stay in YUV, since our conversion gives the very colours that the scaler does.
    std::optional<Yuv::Matrix> m_matrix;
};

} // namespace umatscope
