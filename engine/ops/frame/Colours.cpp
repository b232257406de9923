#include "engine/ops/frame/Colours.h"

namespace umatscope {
namespace {

constexpr Colour opaque = 0xff000000;

template <class T, class Level>
void writeColours(const T* row, std::size_t channels, std::span<const int> columns, Colour* out, const Level& level) {
    if (channels == 1) {
#pragma GCC unroll 4
        for (const int x : columns)
            *out++ = opaque | level(row[x]) * 0x010101U;
        return;
    }
    if (channels >= 3) {
        for (const int x : columns) {
            const T* pixel = row + x * channels;
            *out++ = opaque | level(pixel[0]) << 16U | level(pixel[1]) << 8U | level(pixel[2]);
        }
        return;
    }
    for (const int x : columns)
        *out++ = opaque | level(row[x * channels]) * 0x010101U;
}

template <class T>
void writeScaled(const Image& image, const Range& range, int y, std::span<const int> columns, Colour* out) {
    // Halves keep the span of the widest f64 data finite. A flat image is shown in middle grey.
    const double lowest = range.lowest / 2;
    const double span = range.highest / 2 - lowest;
    const double gain = span > 0 ? 255 / span : 0;
    const double bias = span > 0 ? 0.5 : 128;
    writeColours(image.row<T>(y).data(), image.channels(), columns, out, [=](T sample) {
        const double level = (sample * 0.5 - lowest) * gain + bias;
        // In this order NaN comes out black.
        return static_cast<Colour>(std::min(255.0, std::max(0.0, level)));
    });
}

template <class T>
void tintMarked(const Layer& layer, const PerPicture<Image>& pictures, int y, std::span<const int> columns,
                Colour* out) {
    const std::size_t channels = pictures[Picture::Result].channels();
    const T* marked = pictures[Picture::Result].row<T>(y).data();
    const T* reference = layer.against ? pictures[*layer.against].row<T>(y).data() : nullptr;
    const Colour halfTint = (layer.tint >> 1U) & 0x7f7f7fU;
    const auto differsAt = [=](std::size_t at) {
        const T other = reference != nullptr ? reference[at] : T{};
        return static_cast<Colour>(marked[at] != other && !(std::isnan(marked[at]) && std::isnan(other)));
    };
    for (const int x : columns) {
        Colour differs = differsAt(x * channels);
        for (std::size_t channel = 1; channel < channels; ++channel)
            differs |= differsAt(x * channels + channel);
        // Without a branch, which noise would make unpredictable.
        *out ^= (*out ^ (opaque | (((*out >> 1U) & 0x7f7f7fU) + halfTint))) & (0U - differs);
        ++out;
    }
}

/// From a third of the colour for a difference that only just counts, to all of it for the largest.
Colour differenceColour(double difference, double largest) {
    const double share = std::abs(difference) < largest ? std::sqrt(std::abs(difference) / largest) : 1;
    const auto weight = static_cast<Colour>(100 + 156 * share);
    const Colour full = difference > 0 ? higherColour : lowerColour;
    return opaque | ((full & 0xff00ffU) * weight >> 8U & 0xff00ffU) | ((full & 0xff00U) * weight >> 8U & 0xff00U);
}

/// Pixels that agree are dimmed, and a colour's channel that differs most speaks for it.
template <class T>
void markDifferences(const Layer& layer, const PerPicture<Image>& pictures, int y, std::span<const int> columns,
                     Colour* out) {
    const std::size_t channels = pictures[layer.picture].channels();
    const std::span<const T> result = pictures[layer.picture].row<T>(y);
    const std::span<const T> reference = pictures[*layer.against].row<T>(y);
    for (const int x : columns) {
        double farthest = 0;
        for (std::size_t at = x * channels; at < (x + 1) * channels; ++at) {
            const double distance = signedDistance(result[at], reference[at]);
            farthest = std::abs(distance) > std::abs(farthest) ? distance : farthest;
        }
        *out = std::abs(farthest) > layer.differences->lowest ? differenceColour(farthest, layer.differences->highest)
                                                              : opaque | (*out >> 2U & 0x3f3f3fU);
        ++out;
    }
}

} // namespace

void layerColours(const Layer& layer, const PerPicture<Image>& pictures, int y, std::span<const int> columns,
                  Colour* out) {
    const Image& image = pictures[layer.picture];
    if (image.depth() == Depth::U8)
        writeColours(image.row<std::uint8_t>(y).data(), image.channels(), columns, out,
                     [](Colour sample) { return sample; });
    else
        visitDepth(image.depth(), [&]<class T>(T) { writeScaled<T>(image, layer.range, y, columns, out); });
    if (layer.tint != 0)
        visitDepth(pictures[Picture::Result].depth(),
                   [&]<class T>(T) { tintMarked<T>(layer, pictures, y, columns, out); });
    if (layer.differences)
        visitDepth(image.depth(), [&]<class T>(T) { markDifferences<T>(layer, pictures, y, columns, out); });
    for (std::size_t i = 0; layer.showsNoData && i < columns.size(); ++i) {
        if (pictures[Picture::NoDataMask].row<std::uint8_t>(y)[columns[i]] != 0)
            out[i] = noDataColour;
    }
}

} // namespace umatscope
