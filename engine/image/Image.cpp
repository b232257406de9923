#include "engine/image/Image.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/platform/Error.h"

#include <cstring>

namespace umatscope {
namespace {

template <std::size_t Bytes>
std::size_t differingPixelsOf(const std::byte* first, const std::byte* second, std::size_t pixels,
                              std::size_t pixelBytes = Bytes) {
    std::uint32_t count = 0;
    for (std::size_t x = 0; x < pixels; ++x)
        count +=
            std::memcmp(first + x * pixelBytes, second + x * pixelBytes, Bytes != 0 ? Bytes : pixelBytes) != 0 ? 1 : 0;
    return count;
}

/// NaN is left out, and so are infinities if it `isFinite`. With no other sample, the lowest stays above the highest.
template <bool isFinite, class T>
std::pair<T, T> extremesOf(const Image& image) {
    // The compiler takes floats in vectors only if each lane has extremes of its own.
    constexpr std::size_t lanes = 128;
    std::array<T, lanes> lowest{};
    std::array<T, lanes> highest{};
    lowest.fill(std::numeric_limits<T>::max());
    highest.fill(std::numeric_limits<T>::lowest());
    for (int y = 0; y < image.height(); ++y) {
        const std::span<const T> row = image.row<T>(y);
        for (std::size_t first = 0; first < row.size(); first += lanes) {
            for (std::size_t lane = 0; lane < std::min(lanes, row.size() - first); ++lane) {
                const T sample = row[first + lane];
                const bool counts = !isFinite || std::isfinite(sample);
                lowest[lane] = counts && sample < lowest[lane] ? sample : lowest[lane];
                highest[lane] = counts && sample > highest[lane] ? sample : highest[lane];
            }
        }
    }
    return {std::ranges::min(lowest), std::ranges::max(highest)};
}

} // namespace

Image::Image(const Shape& shape) : m_shape(shape), m_step(shape.rowBytes()) {
    shape.validate();
    m_pixels = allocateZeroed(shape.bytes());
}

Image::Image(const Shape& shape, std::shared_ptr<std::byte> pixels, std::size_t step)
    : m_shape(shape), m_pixels(std::move(pixels)), m_step(step) {}

double Image::at(int x, int y, int channel) const {
    const std::size_t index = static_cast<std::size_t>(x) * channels() + channel;
    return visitDepth(depth(), [&]<class T>(T) { return static_cast<double>(row<T>(y)[index]); });
}

std::vector<double> Image::pixel(int x, int y) const {
    std::vector<double> samples(channels());
    for (int channel = 0; channel < channels(); ++channel)
        samples[channel] = at(x, y, channel);
    return samples;
}

Image Image::view(const Rect& region) const {
    const Shape shape = m_shape.cropped(region);
    std::byte* first = m_pixels.get() + region.y * m_step + region.x * shape.pixelBytes();
    Image part(shape, std::shared_ptr<std::byte>(m_pixels, first), m_step);
    part.m_isPinned = m_isPinned;
    return part;
}

void requireSameShape(const Image& first, const Image& second) {
    if (first.shape() != second.shape())
        throw Error("the two images differ in size, channels or depth");
}

void copyPixels(const Image& from, Image& to) {
    requireSameShape(from, to);
    const std::size_t rowBytes = from.shape().rowBytes();
    inBands(from.height(), rowBytes, [&](int first, int end) {
        for (int y = first; y < end; ++y)
            std::memcpy(to.rowData(y), from.rowData(y), rowBytes);
    });
}

std::size_t countDifferences(const Image& first, const Image& second) {
    requireSameShape(first, second);
    const std::size_t rowBytes = first.shape().rowBytes();
    const std::size_t pixelBytes = first.shape().pixelBytes();
    return sumOverRows(first.height(), rowBytes, [&](int y) {
        return countDifferences({first.rowData(y), rowBytes}, {second.rowData(y), rowBytes}, pixelBytes);
    });
}

std::size_t countDifferences(std::span<const std::byte> first, std::span<const std::byte> second,
                             std::size_t pixelBytes) {
    if (std::memcmp(first.data(), second.data(), first.size()) == 0)
        return 0;
    const std::size_t pixels = first.size() / pixelBytes;
    // An edited kernel is compared at every slider move, so the usual sizes get loops that vectorise.
    switch (pixelBytes) {
    case 1:
        return differingPixelsOf<1>(first.data(), second.data(), pixels);
    case 2:
        return differingPixelsOf<2>(first.data(), second.data(), pixels);
    case 4:
        return differingPixelsOf<4>(first.data(), second.data(), pixels);
    default:
        return differingPixelsOf<0>(first.data(), second.data(), pixels, pixelBytes);
    }
}

std::optional<Range> finiteRangeIfAny(const Image& image) {
    return visitDepth(image.depth(), [&]<class T>(T) {
        auto [lowest, highest] = extremesOf<false, T>(image);
        if (std::isinf(lowest) || std::isinf(highest))
            std::tie(lowest, highest) = extremesOf<true, T>(image);
        return lowest > highest ? std::nullopt
                                : std::optional(Range{static_cast<double>(lowest), static_cast<double>(highest)});
    });
}

Difference numericDifference(const Image& first, const Image& second, double allowed) {
    requireSameShape(first, second);
    const std::size_t channels = first.channels();
    return visitDepth(first.depth(), [&]<class T>(T) {
        Difference found;
        for (int y = 0; y < first.height(); ++y) {
            const std::span<const T> ours = first.row<T>(y);
            const std::span<const T> theirs = second.row<T>(y);
            for (std::size_t pixel = 0; pixel < ours.size(); pixel += channels) {
                double farthest = 0;
                for (std::size_t at = pixel; at < pixel + channels; ++at)
                    farthest = std::max(farthest, std::abs(signedDistance(ours[at], theirs[at])));
                found.pixels += farthest > allowed ? 1 : 0;
                found.largest = std::max(found.largest, farthest);
            }
        }
        return found;
    });
}

Difference differenceOf(const Image& first, const Image& second, double tolerance) {
    const std::size_t unlike = countDifferences(first, second);
    const Difference found = unlike > 0 ? numericDifference(first, second, tolerance) : Difference();
    return {tolerance > 0 ? found.pixels : unlike, found.largest};
}

} // namespace umatscope
