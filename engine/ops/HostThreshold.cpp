#include "engine/ops/HostThreshold.h"

#include <future>
#include <thread>
#include <vector>

namespace umatscope {
namespace {

template <class T>
void thresholdRow(std::span<const T> in, T* out, ThresholdType type, const SampleParams<T> p) {
    switch (type) {
    case ThresholdType::Binary:
        std::ranges::transform(in, out, [p](T sample) { return p.isAbove(sample) ? p.maxval : T{}; });
        break;
    case ThresholdType::BinaryInv:
        std::ranges::transform(in, out, [p](T sample) { return p.isAbove(sample) ? T{} : p.maxval; });
        break;
    case ThresholdType::Trunc:
        std::ranges::transform(in, out, [p](T sample) { return p.isAbove(sample) ? p.thresh : sample; });
        break;
    case ThresholdType::ToZero:
        std::ranges::transform(in, out, [p](T sample) { return p.isAbove(sample) ? sample : T{}; });
        break;
    case ThresholdType::ToZeroInv:
        std::ranges::transform(in, out, [p](T sample) { return p.isAbove(sample) ? T{} : sample; });
        break;
    }
}

void thresholdInto(const Image& src, Image& dst, const ThresholdParams& params) {
    visitDepth(src.depth(), [&]<class T>(T) {
        const SampleParams<T> sampleParams(params);
        for (int y = 0; y < src.height(); ++y)
            thresholdRow(src.row<T>(y), dst.row<T>(y).data(), params.type, sampleParams);
    });
}

std::size_t countDifferingRows(const Image& src, const ThresholdParams& params, const Image& result, int first,
                               int end) {
    Image expected(src.shape().cropped({0, 0, src.width(), 1}));
    std::size_t count = 0;
    // Views of one image share a reference count, which threads would fight over. These own nothing.
    const auto rowOf = [&](const Image& image, int y) {
        return Image(expected.shape(), {std::shared_ptr<void>(), const_cast<std::byte*>(image.rowData(y))},
                     image.step());
    };
    for (int y = first; y < end; ++y) {
        thresholdInto(rowOf(src, y), expected, params);
        count += countDifferences(rowOf(result, y), expected);
    }
    return count;
}

} // namespace

Image hostThreshold(const Image& src, const ThresholdParams& params) {
    Image dst(src.shape());
    thresholdInto(src, dst, params);
    return dst;
}

std::size_t countThresholdDifferences(const Image& src, const ThresholdParams& params, const Image& result) {
    // An edited kernel is compared at every slider move, so a large image gets several threads.
    const auto bands = static_cast<std::int64_t>(std::clamp<std::size_t>(
        src.shape().bytes() >> 20U, 1, std::clamp(std::thread::hardware_concurrency(), 1U, 4U)));
    const auto countBand = [&](std::int64_t band) {
        return countDifferingRows(src, params, result, static_cast<int>(band * src.height() / bands),
                                  static_cast<int>((band + 1) * src.height() / bands));
    };
    std::vector<std::future<std::size_t>> others;
    for (std::int64_t band = 1; band < bands; ++band)
        others.push_back(std::async(countBand, band));
    std::size_t count = countBand(0);
    for (auto& other : others)
        count += other.get();
    return count;
}

std::size_t countAbove(const Image& src, double thresh) {
    return visitDepth(src.depth(), [&]<class T>(T) {
        const SampleParams<T> params({.thresh = thresh});
        std::size_t count = 0;
        for (int y = 0; y < src.height(); ++y)
            count += std::ranges::count_if(src.row<T>(y), [params](T sample) { return params.isAbove(sample); });
        return count;
    });
}

} // namespace umatscope
