#include "engine/ops/threshold/HostThreshold.h"

#include <vector>

#include "engine/base/Parallel.h"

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

} // namespace

Image hostThreshold(const Image& src, const ThresholdParams& params) {
    Image dst(src.shape());
    visitDepth(src.depth(), [&]<class T>(T) {
        const SampleParams<T> sampleParams(params);
        shareRows(src.height(), src.shape().rowBytes(), {},
                  [&](int y) { thresholdRow(src.row<T>(y), dst.row<T>(y).data(), params.type, sampleParams); });
    });
    return dst;
}

std::size_t countThresholdDifferences(const Image& src, const ThresholdParams& params, const Image& result) {
    requireSameShape(src, result);
    return visitDepth(src.depth(), [&]<class T>(T) {
        const SampleParams<T> sampleParams(params);
        return sumOverRows(src.height(), src.shape().rowBytes(), [&](int y) {
            std::vector<T> expected(src.shape().rowSamples());
            thresholdRow(src.row<T>(y), expected.data(), params.type, sampleParams);
            return countDifferences(as_bytes(result.row<T>(y)), as_bytes(std::span(expected)),
                                    src.shape().pixelBytes());
        });
    });
}

std::size_t countAbove(const Image& src, double thresh) {
    return visitDepth(src.depth(), [&]<class T>(T) {
        const SampleParams<T> params({.thresh = thresh});
        return sumOverRows(src.height(), src.shape().rowBytes(), [&](int y) {
            return countWhere(src.row<T>(y), [params](T sample) { return params.isAbove(sample); });
        });
    });
}

} // namespace umatscope
