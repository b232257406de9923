#include "gui/view/Scene.h"

#include <cstring>

namespace umatscope {
namespace {

constexpr QRgb opaque = 0xff000000;

template <class T, class Level>
void writeColours(const T* row, std::size_t channels, std::span<const int> columns, QRgb* out, const Level& level) {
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
void writeScaled(const Image& image, const Range& range, int y, std::span<const int> columns, QRgb* out) {
    // Halves keep the span of the widest f64 data finite. A flat image is shown in middle grey.
    const double lowest = range.lowest / 2;
    const double span = range.highest / 2 - lowest;
    const double gain = span > 0 ? 255 / span : 0;
    const double bias = span > 0 ? 0.5 : 128;
    writeColours(image.row<T>(y).data(), image.channels(), columns, out, [=](T sample) {
        const double level = (sample * 0.5 - lowest) * gain + bias;
        // In this order NaN comes out black.
        return static_cast<QRgb>(std::min(255.0, std::max(0.0, level)));
    });
}

template <class T>
void tintMarked(const Layer& layer, int y, std::span<const int> columns, QRgb* out) {
    const std::size_t channels = layer.marked.channels();
    const T* marked = layer.marked.row<T>(y).data();
    const T* reference = layer.reference.empty() ? nullptr : layer.reference.row<T>(y).data();
    const QRgb halfTint = (layer.tint >> 1U) & 0x7f7f7fU;
    for (const int x : columns) {
        bool differs = false;
        for (std::size_t at = x * channels; at < (x + 1) * channels; ++at) {
            const T other = reference != nullptr ? reference[at] : T{};
            differs |= marked[at] != other && !(std::isnan(marked[at]) && std::isnan(other));
        }
        *out = differs ? opaque | (((*out >> 1U) & 0x7f7f7fU) + halfTint) : *out;
        ++out;
    }
}

} // namespace

Layer resultLayer(const Image& picture, const ThresholdParams& params, const Range& sourceRange) {
    if (!usesMaxval(params.type))
        return {picture, sourceRange};
    const Range held = limits(picture.depth());
    const double maxval = std::clamp(params.maxval, held.lowest, held.highest);
    return {picture, maxval == 0 ? Range{0, 1} : Range{std::min(0.0, maxval), std::max(0.0, maxval)}};
}

void Layer::colours(int y, std::span<const int> columns, QRgb* out) const {
    if (image.depth() == Depth::U8)
        writeColours(image.row<std::uint8_t>(y).data(), image.channels(), columns, out,
                     [](QRgb sample) { return sample; });
    else
        visitDepth(image.depth(), [&]<class T>(T) { writeScaled<T>(image, range, y, columns, out); });
    if (!marked.empty())
        visitDepth(marked.depth(), [&]<class T>(T) { tintMarked<T>(*this, y, columns, out); });
}

} // namespace umatscope
