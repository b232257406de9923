#include "engine/image/Yuv.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"

namespace umatscope {

Shape Yuv::planesFor(int width, int height) {
    return {static_cast<int>(roundUp(width, 32)), height + height / 2};
}

Image Yuv::toRgb() const {
    Image rgb({shape.width, shape.height, 3});
    shareRows(shape.height, rgb.shape().rowBytes(), {}, [&](int y) {
        const auto chroma = planes.row<std::uint8_t>(shape.height + y / 2);
        std::uint8_t* out = rgb.row<std::uint8_t>(y).data();
        for (int x = 0; x < shape.width; ++x) {
            const int light = (planes.row<std::uint8_t>(y)[x] - matrix.black) * matrix.luma >> 13;
            const int u = chroma[x / 2] - 128;
            const int v = chroma[(planes.width() + x) / 2] - 128;
            for (const int tint :
                 {v * matrix.redFromV >> 13, (u * matrix.greenFromU >> 13) + (v * matrix.greenFromV >> 13),
                  u * matrix.blueFromU >> 13})
                *out++ = static_cast<std::uint8_t>(std::clamp(light + tint, 0, 255));
        }
    });
    return rgb;
}

} // namespace umatscope
