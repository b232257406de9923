#include "engine/chain/Source.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/ops/call/Plane.h"
#include "engine/ops/nodata/NoDataMask.h"
#include <mutex>
#include <numeric>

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

/// For each row, and for the end, the valid pixels in the rows above it.
std::vector<std::size_t> validAbove(const Shape& shape, const Image& noDataMask) {
    std::vector<std::size_t> counts(shape.height + 1);
    inBands(shape.height, noDataMask.empty() ? 1 : shape.width, [&](int first, int end) {
        for (int y = first; y < end; ++y)
            counts[y + 1] =
                noDataMask.empty() ? shape.width : countWhere(noDataMask.row<std::uint8_t>(y), std::logical_not());
    });
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    return counts;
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

Source::Source(std::shared_ptr<Plane> samples, const Range& whole, NoData without)
    : image(samples->shape(), nullptr, 0), original(image), noData(std::move(without)), resident(std::move(samples)),
      range(whole), robustRange(whole) {}

Source::Source(const Image& samples, const Image& opened, NoData without)
    : image(samples), original(opened.empty() ? samples : opened), noData(std::move(without)) {
    if (samples.empty() || (samples.depth() == Depth::U8 && !noData))
        return;
    const std::vector<std::size_t> valid = validAbove(samples.shape(), noData.mask);
    noData.count = samples.shape().pixels() - valid.back();
    if (samples.depth() == Depth::U8)
        return;

    // About 2^16 samples tell the outliers. An odd stride does not keep to one channel or to a few columns as often.
    // It starts anew in each block of rows. Other samples could give the same image another contrast and first thresh.
    const std::size_t stride = valid.back() * samples.channels() >> 16U | 1U;
    const auto blockRows = static_cast<int>(divideUp(1 << 22, samples.width()));
    std::mutex mutex;
    std::optional<Range> whole;
    std::vector<double> spread;
    const auto addRows = [&](int first, int end) {
        const Image piece = validSamplesOfRows(samples, noData.mask, first, end);
        if (piece.empty())
            return;
        const std::size_t passed = (valid[first] - valid[first - first % blockRows]) * samples.channels();
        const std::optional<Range> part = finiteRangeIfAny(piece);
        const std::vector<double> values = spreadSample(piece, roundUp(passed, stride) - passed, stride);
        const std::scoped_lock lock(mutex);
        widen(whole, part);
        spread.insert(spread.end(), values.begin(), values.end());
    };
    inBands(samples.height(), samples.shape().rowBytes(), [&](int first, int end) {
        for (int rows = 0; first < end; first += rows) {
            rows = std::min(end - first, blockRows - first % blockRows);
            addRows(first, first + rows);
        }
    });
    range = whole.value_or(Range());
    robustRange = withoutOutliers(spread, range);
}

} // namespace umatscope
