#include "engine/ops/histogram/Histogram.h"

namespace umatscope {
namespace {

template <class T>
void countBinned(const Image& image, Histogram& histogram) {
    const std::vector<T> edges = histogram.edges<T>();
    for (int y = 0; y < image.height(); ++y) {
        for (const T sample : image.row<T>(y)) {
            if (std::isfinite(sample))
                ++histogram.counts[std::upper_bound(edges.begin(), edges.end() - 1, sample) - edges.begin() - 1];
            else
                ++histogram.nonFinite;
        }
    }
}

} // namespace

double Histogram::valueOf(double bin) const {
    return isBinned(depth) ? edge(bin + 0.5) : range.lowest + bin;
}

Histogram hostHistogram(const Image& image) {
    const Depth depth = image.depth();
    Histogram histogram{depth, Histogram::isBinned(depth) ? finiteRange(image) : limits(depth),
                        std::vector<std::uint64_t>(Histogram::binsFor(depth))};
    visitDepth(depth, [&]<class T>(T) {
        if constexpr (sizeof(T) > 2) {
            countBinned<T>(image, histogram);
        } else {
            for (int y = 0; y < image.height(); ++y) {
                for (const T sample : image.row<T>(y))
                    ++histogram.counts[sample - std::numeric_limits<T>::lowest()];
            }
        }
    });
    return histogram;
}

} // namespace umatscope
