#include "engine/ops/median/Median.h"

#include "engine/base/Parallel.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/Presentation.h"
#include "engine/platform/Error.h"

#include <algorithm>
#include <bit>
#include <fmt/format.h>

namespace umatscope {
namespace {

/// Floats are sorted by their bits, which gives NaN a place too.
template <class T>
auto sortKey(T sample) {
    if constexpr (std::is_floating_point_v<T>) {
        using Bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
        const auto bits = std::bit_cast<Bits>(sample);
        return bits < 0 ? bits ^ std::numeric_limits<Bits>::max() : bits;
    } else {
        return sample;
    }
}

template <class T>
void medianRow(const Image& src, int radius, int y, std::span<T> out) {
    const int channels = src.channels();
    std::vector<T> square;
    for (std::size_t at = 0; at < out.size(); ++at) {
        square.clear();
        for (int dy = -radius; dy <= radius; ++dy) {
            const std::span<const T> row = src.row<T>(std::clamp(y + dy, 0, src.height() - 1));
            for (std::ptrdiff_t dx = -radius; dx <= radius; ++dx)
                square.push_back(
                    row[std::clamp<std::ptrdiff_t>(at / channels + dx, 0, src.width() - 1) * channels + at % channels]);
        }
        const auto middle = square.begin() + std::ssize(square) / 2;
        std::ranges::nth_element(square, middle, [](T first, T second) { return sortKey(first) < sortKey(second); });
        out[at] = *middle;
    }
}

/// It keeps the count of each value in the square, and moves the square along the row.
void medianRow(const Image& src, int radius, int y, std::span<std::uint8_t> out) {
    const int channels = src.channels();
    for (int channel = 0; channel < channels; ++channel) {
        std::array<int, 256> counts{};
        const auto countColumn = [&](std::ptrdiff_t x, int change) {
            const std::ptrdiff_t at = std::clamp<std::ptrdiff_t>(x, 0, src.width() - 1) * channels + channel;
            for (int dy = -radius; dy <= radius; ++dy)
                counts[src.row<std::uint8_t>(std::clamp(y + dy, 0, src.height() - 1))[at]] += change;
        };
        for (int x = -radius; x < radius; ++x)
            countColumn(x, 1);
        for (std::ptrdiff_t x = 0; x < src.width(); ++x) {
            countColumn(x + radius, 1);
            int value = 0;
            for (int passed = counts[0]; passed <= 2 * radius * (radius + 1); passed += counts[value])
                ++value;
            out[x * channels + channel] = static_cast<std::uint8_t>(value);
            countColumn(x - radius, -1);
        }
    }
}

void requireSizeFor(Values& values, const Shape& input) {
    constexpr int widest = 31;
    if (input.depth != Depth::U8 && values.whole("size") > widest)
        throw Error(fmt::format("on {} a median can have a size of up to {}, and the size {} needs a u8 image",
                                name(input.depth), widest, values.whole("size")));
}

Image onHost(const HostCall& call) {
    const Image& src = call.src;
    const Values& values = call.values;
    Image dst(src.shape());
    visitDepth(src.depth(), [&]<class T>(T) {
        shareRows(src.height(), src.shape().rowBytes(), call.stop,
                  [&](int y) { medianRow(src, values.whole("size") / 2, y, dst.row<T>(y)); });
    });
    return dst;
}

void addCode(Listing& code, const Values& values, const Content& input) {
    requireCommonDepth("median", input.shape.depth);
    if (input.shape.depth == Depth::F64)
        refuseCode("median on f64");
    if (input.shape.depth != Depth::U8 && values.whole("size") > 5)
        refuseCode(fmt::format("a median above 5 on {}", name(input.shape.depth)));
    code.note("Median");
    code.call("image", "medianBlur", "image, @, $1", {valueText(values["size"])});
}

} // namespace

Operation medianOperation() {
    return {.name = "median",
            .title = "Median",
            .help = "Removes specks and keeps edges, as cv::medianBlur does.",
            .parameters = {{.name = "size",
                            .title = "Size",
                            .help = "The side of the square. Above 31 it needs u8.",
                            .role = Role::BuildOption,
                            .domain = Numbers{.range = {1, 255}, .step = 2},
                            .standard = 3.0,
                            .slider = {3, 31},
                            .sliderStep = 2}},
            .noData = NoDataRule::Filled,
            .needsDoubles = [](Depth) { return false; },
            .settle = requireSizeFor,
            .presentation =
                presented({.synonyms = "despeckle denoise noise salt pepper smooth blur filter outliers medianblur",
                           .code = addCode}),
            .onHost = onHost,
            .onDevice = deviceMedian};
}

} // namespace umatscope
