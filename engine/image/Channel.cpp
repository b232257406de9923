#include "engine/image/Channel.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"

#include "engine/base/Parallel.h"
#include <cstring>
#include <fmt/format.h>

namespace umatscope {
namespace {

template <class T>
T greyOf(T red, T green, T blue) {
    if constexpr (std::is_unsigned_v<T>)
        return static_cast<T>(
            (1U * greyWeights[0] * red + 1U * greyWeights[1] * green + 1U * greyWeights[2] * blue + 16384U) >> 15U);
    else
        return saturate<T>(0.299 * red + 0.587 * green + 0.114 * blue);
}

/// Makes an image of `channels` channels by calling `convert(sourcePixel, resultPixel)` for every pixel.
template <class Convert>
Image mapPixels(const Image& image, int channels, const Convert& convert) {
    Image result({image.width(), image.height(), channels, image.depth()});
    const std::size_t width = image.width();
    const auto mapRows = [&]<class T, std::size_t In>(T, std::integral_constant<std::size_t, In>) {
        inBands(image.height(), image.shape().rowBytes(), [&](int first, int end) {
            for (int y = first; y < end; ++y) {
                const T* __restrict from = image.row<T>(y).data();
                T* __restrict to = result.row<T>(y).data();
                for (std::size_t x = 0, count = width, out = channels; x < count; ++x)
                    convert(from + x * In, to + x * out);
            }
        });
    };
    // A stride that is known to the compiler makes the loop about twice as fast.
    visitDepth(image.depth(), [&](auto zero) {
        if (image.channels() == 2)
            mapRows(zero, std::integral_constant<std::size_t, 2>());
        else if (image.channels() == 3)
            mapRows(zero, std::integral_constant<std::size_t, 3>());
        else
            mapRows(zero, std::integral_constant<std::size_t, 4>());
    });
    return result;
}

} // namespace

Image oneChannel(const Image& image, int index) {
    if (image.channels() == 1)
        return image;
    return mapPixels(image, 1, [index](const auto* from, auto* to) { *to = from[index]; });
}

Image withRedAndBlueSwapped(const Image& image) {
    return mapPixels(image, image.channels(), [keepsAlpha = hasAlpha(image.shape())](const auto* from, auto* to) {
        std::reverse_copy(from, from + 3, to);
        if (keepsAlpha)
            to[3] = from[3];
    });
}

bool showsOnlyInAlpha(const Image& image) {
    if (!hasAlpha(image.shape()))
        return false;
    const std::size_t pixelBytes = image.shape().pixelBytes();
    const std::size_t colourBytes = pixelBytes - sampleBytes(image.depth());
    bool alphaVaries = false;
    for (int y = 0; y < image.height(); ++y) {
        for (std::size_t at = 0; at < image.shape().rowBytes(); at += pixelBytes) {
            if (std::memcmp(image.rowData(y) + at, image.rowData(0), colourBytes) != 0)
                return false;
            alphaVaries = alphaVaries || std::memcmp(image.rowData(y) + at, image.rowData(0), pixelBytes) != 0;
        }
    }
    return alphaVaries;
}

std::string_view name(Channel channel) {
    constexpr std::array names{"grey", "red", "green", "blue", "alpha", "all"};
    return names.at(static_cast<std::size_t>(channel));
}

std::optional<Channel> parseChannel(std::string_view text) {
    const std::string wanted = lowered(text);
    for (const Channel channel : allChannels) {
        if (wanted == name(channel))
            return channel;
    }
    return wanted == "gray" ? std::optional(Channel::Grey) : std::nullopt;
}

bool hasAlpha(const Shape& shape) {
    return shape.channels % 2 == 0;
}

int colourChannels(const Shape& shape) {
    return shape.channels < 3 ? 1 : 3;
}

bool offers(const Shape& shape, Channel channel) {
    if (channel == Channel::Alpha)
        return hasAlpha(shape);
    return channel == Channel::Grey || channel == Channel::All || colourChannels(shape) == 3;
}

Image selectChannel(const Image& image, Channel channel) {
    if (!offers(image.shape(), channel)) {
        throw Error(fmt::format("the image has no {} channel{}", name(channel),
                                channel == Channel::Alpha ? "" : ": it is grey"));
    }
    if (channel == Channel::Alpha)
        return oneChannel(image, image.channels() - 1);
    if (colourChannels(image.shape()) == 1)
        return oneChannel(image, 0);
    if (channel == Channel::Grey)
        return mapPixels(image, 1, [](const auto* from, auto* to) { *to = greyOf(from[0], from[1], from[2]); });
    if (channel != Channel::All)
        return oneChannel(image, static_cast<int>(channel) - static_cast<int>(Channel::Red));
    if (!hasAlpha(image.shape()))
        return image;
    return mapPixels(image, 3, [](const auto* from, auto* to) { std::copy_n(from, 3, to); });
}

} // namespace umatscope
