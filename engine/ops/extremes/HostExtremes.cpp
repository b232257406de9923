#include "engine/base/Parallel.h"
#include "engine/ops/extremes/Extremes.h"

#include <cmath>
#include <vector>

namespace umatscope {
namespace {

/// Along `length` samples that lie `stride` apart. The queue holds the places that can still become the extreme.
template <class T>
void slide(const T* in, std::size_t inStride, T* out, std::size_t outStride, std::ptrdiff_t length, int size,
           Extreme extreme) {
    const auto beats = [extreme](T sample, T other) {
        return std::isnan(other) || (extreme == Extreme::Highest ? sample >= other : sample <= other);
    };
    std::vector<std::ptrdiff_t> queue;
    std::size_t head = 0;
    for (std::ptrdiff_t place = 0, next = 0; place < length; ++place) {
        for (; next < std::min(length, place + size - size / 2); ++next) {
            while (queue.size() > head && beats(in[next * inStride], in[queue.back() * inStride]))
                queue.pop_back();
            queue.push_back(next);
        }
        head += queue[head] < place - size / 2 ? 1 : 0;
        out[place * outStride] = in[queue[head] * inStride];
    }
}

} // namespace

Image hostExtremes(const Image& src, int size, Extreme extreme, const std::stop_token& stop) {
    const std::size_t channels = src.channels();
    const std::size_t samples = src.shape().rowSamples();
    Image across(src.shape());
    Image dst(src.shape());
    visitDepth(src.depth(), [&]<class T>(T) {
        shareRows(src.height(), src.shape().rowBytes(), stop, [&](int y) {
            for (std::size_t channel = 0; channel < channels; ++channel)
                slide(&src.row<T>(y)[channel], channels, &across.row<T>(y)[channel], channels, src.width(), size,
                      extreme);
        });
        shareRows(static_cast<int>(samples), src.height() * sizeof(T), stop, [&](int x) {
            slide<T>(&across.row<T>(0)[x], samples, &dst.row<T>(0)[x], samples, src.height(), size, extreme);
        });
    });
    return dst;
}

} // namespace umatscope
