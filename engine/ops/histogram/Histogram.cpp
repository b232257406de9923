#include "engine/ops/histogram/Histogram.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"

#include <mutex>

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
    const Histogram empty = histogram;
    std::mutex mutex;
    // Each band has counts of its own, so the bands are wider than usual.
    inBands(image.height(), divideUp(image.shape().rowBytes(), 4), [&](int first, int end) {
        Histogram part = empty;
        addSamples(part, image.view({0, first, image.width(), end - first}));
        const std::scoped_lock lock(mutex);
        std::ranges::transform(histogram.counts, part.counts, histogram.counts.begin(), std::plus());
        histogram.nonFinite += part.nonFinite;
    });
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
