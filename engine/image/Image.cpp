#include "engine/image/Image.h"

#include "engine/base/Memory.h"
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

} // namespace

Image::Image(const Shape& shape) : m_shape(shape), m_step(shape.rowBytes()) {
    shape.validate();
    m_pixels = allocatePages(shape.bytes());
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
    return {shape, std::shared_ptr<std::byte>(m_pixels, first), m_step};
}

void requireSameShape(const Image& first, const Image& second) {
    if (first.shape() != second.shape())
        throw Error("the two images differ in size, channels or depth");
}

void copyPixels(const Image& from, Image& to) {
    requireSameShape(from, to);
    const std::size_t rowBytes = from.shape().rowBytes();
    for (int y = 0; y < from.height(); ++y)
        std::memcpy(to.rowData(y), from.rowData(y), rowBytes);
}

std::size_t countDifferences(const Image& first, const Image& second) {
    requireSameShape(first, second);
    const std::size_t rowBytes = first.shape().rowBytes();
    const std::size_t pixelBytes = first.shape().pixelBytes();
    std::size_t count = 0;
    for (int y = 0; y < first.height(); ++y)
        count += countDifferences({first.rowData(y), rowBytes}, {second.rowData(y), rowBytes}, pixelBytes);
    return count;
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

Range finiteRange(const Image& image) {
    return visitDepth(image.depth(), [&]<class T>(T) {
        T lowest = std::numeric_limits<T>::max();
        T highest = std::numeric_limits<T>::lowest();
        for (int y = 0; y < image.height(); ++y) {
            for (const T sample : image.row<T>(y)) {
                if (std::is_integral_v<T> || std::isfinite(sample)) {
                    lowest = std::min(lowest, sample);
                    highest = std::max(highest, sample);
                }
            }
        }
        return lowest > highest ? Range{} : Range{static_cast<double>(lowest), static_cast<double>(highest)};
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
