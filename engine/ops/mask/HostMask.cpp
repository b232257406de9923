#include "engine/ops/mask/HostMask.h"

#include "engine/base/Parallel.h"
#include "engine/ops/threshold/ThresholdParams.h"

#include <algorithm>

namespace umatscope {

template <class T, class Rule>
HostMask HostMask::where(const Image& image, Rule isSelected) {
    HostMask mask(image.width(), image.height());
    shareRows(image.height(), image.shape().rowBytes(), {}, [&](int y) {
        std::ranges::transform(image.row<T>(y), &mask.m_pixels[static_cast<std::size_t>(y) * image.width()],
                               isSelected);
    });
    return mask;
}

HostMask HostMask::ofNonZero(const Image& image) {
    return visitDepth(image.depth(), [&]<class T>(T) { return where<T>(image, [](T sample) { return sample != 0; }); });
}

HostMask HostMask::ofAbove(const Image& image, double thresh) {
    return visitDepth(image.depth(), [&]<class T>(T) {
        return where<T>(image,
                        [params = SampleParams<T>({.thresh = thresh})](T sample) { return params.isAbove(sample); });
    });
}

HostMask HostMask::inverted() const {
    HostMask mask = *this;
    for (std::uint8_t& pixel : mask.m_pixels)
        pixel ^= 1U;
    return mask;
}

HostMask HostMask::without(const HostMask& other) const {
    HostMask rest(m_width, m_height);
    std::ranges::transform(m_pixels, other.m_pixels, rest.m_pixels.begin(), std::greater());
    return rest;
}

Image HostMask::toImage(Depth depth, double forSelected, double elsewhere) const {
    Image image({m_width, m_height, 1, depth});
    visitDepth(depth, [&]<class T>(T) {
        shareRows(m_height, image.shape().rowBytes(), {}, [&](int y) {
            std::ranges::transform(row(y), image.row<T>(y).data(),
                                   [on = saturate<T>(forSelected), off = saturate<T>(elsewhere)](std::uint8_t pixel) {
                                       return pixel != 0 ? on : off;
                                   });
        });
    });
    return image;
}

std::optional<double> maskValueOf(const Image& image) {
    return image.channels() == 1 ? onlyValueOf(image) : std::nullopt;
}

std::optional<double> onlyValueOf(const Image& image) {
    return visitDepth(image.depth(), [&]<class T>(T) -> std::optional<double> {
        T value = 0;
        for (int y = 0; y < image.height() && value == 0; ++y) {
            const std::span<const T> row = image.row<T>(y);
            if (const auto found = std::ranges::find_if(row, [](T sample) { return sample != 0; }); found != row.end())
                value = *found;
        }
        std::atomic<bool> hasOther = false;
        inBands(image.height(), image.shape().rowBytes(), [&](int first, int end) {
            for (int y = first; y < end && !hasOther; ++y) {
                if (countWhere(image.row<T>(y), [value](T sample) { return (sample != 0) & (sample != value); }) > 0)
                    hasOther = true;
            }
        });
        return hasOther ? std::nullopt : std::optional<double>(value);
    });
}

} // namespace umatscope
