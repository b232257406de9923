#include "engine/ops/histogram/Histogram.h"

namespace umatscope {
namespace {

template <class T>
void countBinned(const Image& image, Histogram& histogram) {
    const std::vector<T> edges = histogram.edges<T>();
    for (int y = 0; y < image.height(); ++y) {
        for (const T sample : image.row<T>(y)) {
            if (!std::isfinite(sample))
                ++histogram.nonFinite;
            else if (sample >= edges.front() && sample <= edges.back())
                ++histogram.counts[std::upper_bound(edges.begin(), edges.end() - 1, sample) - edges.begin() - 1];
        }
    }
}

} // namespace

double Histogram::valueOf(double bin) const {
    return isBinned(depth) ? edge(bin + 0.5) : range.lowest + bin;
}

Histogram emptyHistogram(Depth depth, const Range& range) {
    return {depth, Histogram::isBinned(depth) ? range : limits(depth),
            std::vector<std::uint64_t>(Histogram::binsFor(depth))};
}

Histogram hostHistogram(const Image& image) {
    Histogram histogram =
        emptyHistogram(image.depth(), Histogram::isBinned(image.depth()) ? finiteRange(image) : Range());
    addSamples(histogram, image);
    return histogram;
}

void addSamples(Histogram& histogram, const Image& image) {
    visitDepth(image.depth(), [&]<class T>(T) {
        if constexpr (sizeof(T) > 2) {
            countBinned<T>(image, histogram);
        } else {
            for (int y = 0; y < image.height(); ++y) {
                for (const T sample : image.row<T>(y))
                    ++histogram.counts[sample - std::numeric_limits<T>::lowest()];
            }
        }
    });
}

} // namespace umatscope
