#include "engine/ops/HostThreshold.h"

namespace umatscope {
namespace {

template <class T, class Rule>
Image mapSamples(const Image& src, const Rule& rule) {
    Image dst(src.shape());
    for (int y = 0; y < src.height(); ++y)
        std::ranges::transform(src.row<T>(y), dst.row<T>(y).begin(), rule);
    return dst;
}

template <class T>
Image thresholdSamples(const Image& src, ThresholdType type, const SampleParams<T> p) {
    switch (type) {
    case ThresholdType::Binary:
        return mapSamples<T>(src, [p](T sample) { return p.isAbove(sample) ? p.maxval : T{}; });
    case ThresholdType::BinaryInv:
        return mapSamples<T>(src, [p](T sample) { return p.isAbove(sample) ? T{} : p.maxval; });
    case ThresholdType::Trunc:
        return mapSamples<T>(src, [p](T sample) { return p.isAbove(sample) ? p.thresh : sample; });
    case ThresholdType::ToZero:
        return mapSamples<T>(src, [p](T sample) { return p.isAbove(sample) ? sample : T{}; });
    case ThresholdType::ToZeroInv:
        break;
    }
    return mapSamples<T>(src, [p](T sample) { return p.isAbove(sample) ? T{} : sample; });
}

} // namespace

Image hostThreshold(const Image& src, const ThresholdParams& params) {
    return visitDepth(src.depth(),
                      [&]<class T>(T) { return thresholdSamples(src, params.type, SampleParams<T>(params)); });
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
