#include "engine/watch/live/CallView.h"

#include "engine/base/Parallel.h"
#include "engine/image/Bgr.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace umatscope {
namespace {

/// For 8 bits, where a full circle of hues has 180 or 256 steps.
Image rgbOfHues(const Image& samples, bool isHls, int circle) {
    std::array<std::array<int, 3>, 256> pure{};
    for (int hue = 0; hue < 256; ++hue) {
        for (const int channel : {0, 1, 2}) {
            const double sector = std::fmod(6.0 * hue / circle + 6 - 2 * channel, 6);
            pure.at(hue).at(channel) =
                static_cast<int>(std::lround(255 * std::clamp(std::abs(sector - 3) - 1, 0.0, 1.0)));
        }
    }
    Image rgb(samples.shape());
    inBands(rgb.height(), rgb.shape().rowBytes(), [&](int first, int end) {
        for (int y = first; y < end; ++y) {
            const std::span<const std::uint8_t> from = samples.row<std::uint8_t>(y);
            const std::span<std::uint8_t> to = rgb.row<std::uint8_t>(y);
            for (std::size_t at = 0; at < from.size(); at += 3) {
                const int second = from[at + 1];
                const int third = from[at + 2];
                const int chroma = ((isHls ? 255 - std::abs(2 * second - 255) : second) * third + 127) / 255;
                const int lowest = isHls ? second - chroma / 2 : third - chroma;
                for (const std::size_t channel : {0, 1, 2})
                    to[at + channel] =
                        static_cast<std::uint8_t>(lowest + (chroma * pure[from[at]][channel] + 127) / 255);
            }
        }
    });
    return rgb;
}

/// A mask holds 0 and one other value.
CallMeasure measureOfBytes(const Image& image) {
    std::uint64_t sum = 0;
    std::uint64_t set = 0;
    std::uint8_t highest = 0;
    for (int y = 0; y < image.height(); ++y) {
        const std::span<const std::uint8_t> row = image.row<std::uint8_t>(y);
        sum += std::accumulate(row.begin(), row.end(), 0U);
        if (image.channels() > 1)
            continue;
        set += countWhere(row, [](std::uint8_t sample) { return sample != 0; });
        highest = std::accumulate(row.begin(), row.end(), highest,
                                  [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); });
    }
    const bool isMask = image.channels() == 1 && sum == set * highest;
    return {isMask ? CallMeasure::Kind::SetShare : CallMeasure::Kind::Mean,
            static_cast<double>(isMask ? set : sum) / static_cast<double>(image.shape().samples())};
}

CallMeasure measureOf(const Image& image) {
    if (image.depth() == Depth::U8)
        return measureOfBytes(image);
    double sum = 0;
    double count = 0;
    visitDepth(image.depth(), [&]<class T>(T) {
        for (int y = 0; y < image.height(); ++y) {
            for (const T sample : image.row<T>(y)) {
                sum += std::isfinite(sample) ? static_cast<double>(sample) : 0;
                count += std::isfinite(sample) ? 1 : 0;
            }
        }
    });
    return {CallMeasure::Kind::Mean, count > 0 ? sum / count : 0};
}

} // namespace

CallImage::CallImage(Image samples, std::string colours) {
    const bool hasHues = colours.starts_with("HSV") || colours.starts_with("HLS");
    if (hasHues && samples.depth() == Depth::U8 && samples.channels() == 3) {
        m_samples = samples;
        samples = rgbOfHues(m_samples, colours.starts_with("HLS"), colours.ends_with("_FULL") ? 256 : 180);
    }
    m_isSwapped = samples.channels() >= 3 && colours.empty();
    if (m_isSwapped)
        swapRedAndBlue(samples);
    colours.resize(std::min(colours.size(), colours.find("_FULL")));
    m_colours = samples.channels() < 3 ? "" : m_isSwapped ? "BGR" : std::move(colours);
    m_source = Source(samples);
}

std::vector<double> CallImage::pixel(int x, int y) const {
    std::vector<double> values = samples().pixel(x, y);
    if (m_isSwapped)
        std::swap(values[0], values[2]);
    return values;
}

std::size_t CallImage::bytes() const {
    return m_source.image.shape().bytes() * (isConverted() ? 2 : 1);
}

const CallImage* CallView::main() const {
    return !outputs.empty() ? &outputs.front() : !inputs.empty() ? &inputs.front() : nullptr;
}

std::size_t CallView::bytes() const {
    std::size_t sum = sizeof(CallView);
    for (const std::vector<CallImage>* images : {&inputs, &outputs}) {
        for (const CallImage& image : *images)
            sum += image.bytes();
    }
    for (std::size_t i = 0; outlines && i < outlines->size(); ++i)
        sum += 2 * sizeof(Outline) + (*outlines)[i].size() * sizeof(Outline::value_type);
    return sum;
}

CallMeasure CallView::measure() const {
    return outlines            ? CallMeasure{CallMeasure::Kind::Outlines, static_cast<double>(outlines->size())}
           : main() != nullptr ? measureOf(main()->samples())
                               : CallMeasure();
}

} // namespace umatscope
