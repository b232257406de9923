#include "engine/chain/Source.h"

#include "engine/ops/histogram/PieceSamples.h"
#include "engine/ops/nodata/NoDataMask.h"

namespace umatscope {

namespace {

/// Up to about 2^16 finite samples, from all over the pieces.
std::vector<double> spreadSample(std::span<const Image> pieces) {
    std::size_t all = 0;
    for (const Image& piece : pieces)
        all += piece.shape().samples();
    // An odd stride does not keep to one channel or to a few columns as often.
    const std::size_t stride = all >> 16U | 1U;
    std::vector<double> values;
    for (const Image& piece : pieces) {
        const std::size_t length = piece.shape().rowSamples();
        visitDepth(piece.depth(), [&]<class T>(T) {
            for (std::size_t at = 0; at < piece.shape().samples(); at += stride) {
                if (const T sample = piece.row<T>(static_cast<int>(at / length))[at % length]; std::isfinite(sample))
                    values.push_back(sample);
            }
        });
    }
    return values;
}

/// Drops the outer thousandth of the samples at an end, where that reaches farther than all the rest spans.
Range withoutOutliers(std::vector<double> values, const Range& whole) {
    const auto tail = std::ssize(values) / 1000;
    if (tail == 0)
        return whole;
    std::ranges::nth_element(values, values.begin() + tail);
    const double low = values[tail];
    std::ranges::nth_element(values, values.end() - 1 - tail);
    const double high = *(values.end() - 1 - tail);
    if (high == low)
        return whole;
    return {low - whole.lowest > high - low ? low : whole.lowest,
            whole.highest - high > high - low ? high : whole.highest};
}

} // namespace

Source::Source(const Image& samples, const Image& opened, NoData without)
    : image(samples), original(opened.empty() ? samples : opened), noData(std::move(without)) {
    for (int y = 0; noData && y < samples.height(); ++y)
        noData.count += samples.width() - std::ranges::count(noData.mask.row<std::uint8_t>(y), 0);
    if (samples.depth() == Depth::U8 || samples.empty())
        return;
    const std::vector<Image> pieces = validSamples(samples, noData.mask);
    range = PieceSamples::of(samples.depth(), pieces).range();
    robustRange = withoutOutliers(spreadSample(pieces), range);
}

} // namespace umatscope
