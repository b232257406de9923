#pragma once

#include "engine/ops/frame/Scene.h"

#include <QImage>

namespace umatscope {

/// Shares the frame's pixels, so it must not outlive them.
inline QImage asQImage(const Frame& frame) {
    const Image& pixels = frame.pixels;
    return {reinterpret_cast<const uchar*>(pixels.rowData(0)), pixels.width(), pixels.height(),
            static_cast<qsizetype>(pixels.step()), QImage::Format_RGB32};
}

} // namespace umatscope
