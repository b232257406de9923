#include "engine/base/Parallel.h"
#include "engine/ops/blur/Blur.h"

namespace umatscope {
namespace {

int reflected(std::int64_t index, int length) {
    const std::int64_t period = std::max<std::int64_t>(2LL * length - 2, 1);
    const std::int64_t phase = std::abs(index) % period;
    return static_cast<int>(std::min(phase, period - phase));
}

/// `lineAt(distance)` gives the samples at that distance from those of `sums`.
template <class Real, class LineAt>
void weigh(std::span<Real> sums, const std::vector<Real>& weights, const LineAt& lineAt) {
    const auto* centre = lineAt(0);
    for (std::size_t i = 0; i < sums.size(); ++i)
        sums[i] = weights[0] * static_cast<Real>(centre[i]);
    for (int distance = 1; distance < std::ssize(weights); ++distance) {
        const auto* before = lineAt(-distance);
        const auto* after = lineAt(distance);
        const Real weight = weights[distance];
        for (std::size_t i = 0; i < sums.size(); ++i)
            sums[i] += weight * static_cast<Real>(before[i]) + weight * static_cast<Real>(after[i]);
    }
}

template <class T, class Real>
void blurRows(const Image& src, const std::vector<Real>& weights, Image& dst, const std::stop_token& stop) {
    const std::ptrdiff_t radius = std::ssize(weights) - 1;
    const std::ptrdiff_t channels = src.channels();
    shareRows(src.height(), src.shape().rowBytes(), stop, [&](int y) {
        std::vector<Real> sums(src.shape().rowSamples());
        std::vector<Real> padded(sums.size() + 2 * radius * channels);
        Real* const columns = padded.data() + radius * channels;

        weigh(std::span(columns, sums.size()), weights,
              [&](std::int64_t distance) { return src.row<T>(reflected(y + distance, src.height())).data(); });
        for (std::ptrdiff_t beyond = 1; beyond <= radius; ++beyond) {
            for (const std::ptrdiff_t x : {-beyond, src.width() - 1 + beyond})
                std::copy_n(columns + reflected(x, src.width()) * channels, channels, columns + x * channels);
        }
        weigh(std::span(sums), weights, [&](int distance) { return columns + distance * channels; });
        std::ranges::transform(sums, dst.row<T>(y).begin(), [](Real sum) {
            return std::is_integral_v<T> ? saturate<T>(std::floor(sum + 0.5)) : static_cast<T>(sum);
        });
    });
}

} // namespace

Image hostBlur(const Image& src, const Values& values, const std::stop_token& stop) {
    const std::vector<double> weights = blurWeights(values, src.depth());
    Image dst(src.shape());
    visitDepth(src.depth(), [&]<class T>(T) {
        if (blursInDoubles(src.depth()))
            blurRows<T>(src, weights, dst, stop);
        else
            blurRows<T>(src, std::vector<float>(weights.begin(), weights.end()), dst, stop);
    });
    return dst;
}

} // namespace umatscope
