#include "engine/chain/Source.h"

#include "engine/base/Parallel.h"
#include "engine/ops/nodata/NoDataMask.h"
#include "engine/ops/threshold/HostThreshold.h"
#include <mutex>

namespace umatscope {

namespace {

/// Every `stride`-th sample from the `first` on, if it is finite.
std::vector<double> spreadSample(const Image& piece, std::size_t first, std::size_t stride) {
    std::vector<double> values;
    visitDepth(piece.depth(), [&]<class T>(T) {
        std::size_t x = first;
        for (int y = 0; y < piece.height(); ++y, x -= piece.shape().rowSamples()) {
            for (const std::span<const T> row = piece.row<T>(y); x < row.size(); x += stride) {
                if (std::isfinite(row[x]))
                    values.push_back(row[x]);
            }
        }
    });
    return values;
}

/// Drops the outer thousandth of the samples at an end, where that reaches farther than all the rest spans.
Range withoutOutliers(const std::vector<double>& values, const Range& whole) {
    const auto tail = std::ssize(values) / 1000;
    if (tail == 0)
        return whole;
    std::vector<double> outer(tail + 1);
    std::ranges::partial_sort_copy(values, outer);
    const double low = outer.back();
    std::ranges::partial_sort_copy(values, outer, std::greater());
    const double high = outer.back();
    if (high == low)
        return whole;
    return {low - whole.lowest > high - low ? low : whole.lowest,
            whole.highest - high > high - low ? high : whole.highest};
}

} // namespace

Source::Source(const Image& samples, const Image& opened, NoData without)
    : image(samples), original(opened.empty() ? samples : opened), noData(std::move(without)) {
    if (noData)
        noData.count = countAbove(noData.mask, 0);
    if (samples.depth() == Depth::U8 || samples.empty())
        return;

    // About 2^16 samples tell the outliers. An odd stride does not keep to one channel or to a few columns as often.
    const std::size_t stride = (samples.shape().pixels() - noData.count) * samples.channels() >> 16U | 1U;
    std::mutex mutex;
    std::optional<Range> whole;
    std::vector<double> spread;
    inBands(samples.height(), samples.shape().rowBytes(), [&](int first, int end) {
        const Image piece = validSamplesOfRows(samples, noData.mask, first, end);
        if (piece.empty())
            return;
        const std::optional<Range> part = finiteRangeIfAny(piece);
        const std::vector<double> values = spreadSample(piece, first % stride, stride);
        const std::scoped_lock lock(mutex);
        widen(whole, part);
        spread.insert(spread.end(), values.begin(), values.end());
    });
    range = whole.value_or(Range());
    robustRange = withoutOutliers(spread, range);
}

} // namespace umatscope
