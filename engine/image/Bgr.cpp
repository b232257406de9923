#include "engine/image/Bgr.h"

#include <span>
#include <utility>

namespace umatscope {

void swapRedAndBlue(Image& image) {
    visitDepth(image.depth(), [&]<class T>(T) {
        const std::size_t channels = image.channels();
        for (int y = 0; y < image.height(); ++y) {
            const std::span<T> row = image.row<T>(y);
            for (std::size_t at = 0; at < row.size(); at += channels)
                std::swap(row[at], row[at + 2]);
        }
    });
}

} // namespace umatscope
