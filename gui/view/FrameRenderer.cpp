#include "gui/view/FrameRenderer.h"

#include <numeric>

namespace umatscope {
namespace {

/// One direction of a viewport: which image pixels belong to a frame pixel.
class Axis {
public:
    Axis(double origin, double scale, int length) : m_origin(origin), m_scale(scale), m_length(length) {}

    int centre(int pixel) const { return clamped(std::floor(m_origin + (pixel + 0.5) / m_scale)); }

    /// The image pixels of `pixel` run from begin(pixel) to before end(pixel).
    int begin(int pixel) const { return clamped(std::round(m_origin + pixel / m_scale)); }
    int end(int pixel) const {
        // The last frame pixel on the image also takes the remainder, or a line along the edge would vanish.
        const bool isLast = m_origin + (pixel + 1.5) / m_scale >= m_length;
        return isLast ? m_length : std::max(begin(pixel + 1), begin(pixel) + 1);
    }

private:
    int clamped(double index) const { return static_cast<int>(std::clamp<double>(index, 0, m_length - 1)); }

    double m_origin;
    double m_scale;
    int m_length;
};

QRgb* pixelsAt(QImage& frame, int x, int y) {
    return reinterpret_cast<QRgb*>(frame.scanLine(y)) + x;
}

/// Calls `draw(layer, area, horizontal, vertical)` for each side of the divider that shows anything.
template <class Draw>
void forEachSide(const Scene& scene, const Viewport& viewport, const Draw& draw) {
    const QPointF origin = viewport.toImage({0, 0});
    const Axis horizontal(origin.x(), viewport.scale(), viewport.imageSize().width());
    const Axis vertical(origin.y(), viewport.scale(), viewport.imageSize().height());
    const QSize frame = viewport.frameSize();
    const int divider = scene.dividerColumn(frame.width());
    if (const QRect area = viewport.coveredArea() & QRect(0, 0, divider, frame.height()); !area.isEmpty())
        draw(scene.left, area, horizontal, vertical);
    if (const QRect area = viewport.coveredArea() & QRect(QPoint(divider, 0), frame); !area.isEmpty())
        draw(scene.main, area, horizontal, vertical);
}

void drawNearest(const Layer& layer, const QRect& area, const Axis& horizontal, const Axis& vertical, QImage& frame) {
    std::vector<int> columns(area.width());
    for (int i = 0; i < area.width(); ++i)
        columns[i] = horizontal.centre(area.left() + i);
    for (int y = area.top(); y <= area.bottom(); ++y) {
        if (y > area.top() && vertical.centre(y) == vertical.centre(y - 1))
            std::copy_n(pixelsAt(frame, area.left(), y - 1), columns.size(), pixelsAt(frame, area.left(), y));
        else
            layer.colours(vertical.centre(y), columns, pixelsAt(frame, area.left(), y));
    }
}

/// The sums of the red, green and blue of many pixels.
struct ColourSum {
    std::uint64_t red = 0;
    std::uint64_t green = 0;
    std::uint64_t blue = 0;

    void add(std::span<const QRgb> colours) {
        // Red and blue share one addition, in halves that a run of 256 cannot overflow.
        for (; !colours.empty(); colours = colours.subspan(std::min<std::size_t>(256, colours.size()))) {
            std::uint32_t redAndBlue = 0;
            std::uint32_t shiftedGreen = 0;
            for (const QRgb colour : colours.first(std::min<std::size_t>(256, colours.size()))) {
                redAndBlue += colour & 0xff00ffU;
                shiftedGreen += colour & 0xff00U;
            }
            red += redAndBlue >> 16U;
            green += shiftedGreen >> 8U;
            blue += redAndBlue & 0xffffU;
        }
    }

    QRgb mean(std::uint64_t count) const {
        const auto level = [count](std::uint64_t sum) { return static_cast<int>((sum + count / 2) / count); };
        return qRgb(level(red), level(green), level(blue));
    }
};

void drawAveraged(const Layer& layer, const QRect& area, const Axis& horizontal, const Axis& vertical, QImage& frame,
                  const std::stop_token& stop) {
    const int first = horizontal.begin(area.left());
    std::vector<int> columns(horizontal.end(area.right()) - first);
    std::iota(columns.begin(), columns.end(), first);
    std::vector<QRgb> colours(columns.size());
    std::vector<std::span<const QRgb>> runs;
    for (int x = area.left(); x <= area.right(); ++x)
        runs.emplace_back(&colours[horizontal.begin(x) - first], horizontal.end(x) - horizontal.begin(x));

    for (int y = area.top(); y <= area.bottom(); ++y) {
        std::vector<ColourSum> sums(runs.size());
        for (int row = vertical.begin(y); row < vertical.end(y); ++row) {
            if (stop.stop_requested())
                return;
            layer.colours(row, columns, colours.data());
            for (std::size_t i = 0; i < runs.size(); ++i)
                sums[i].add(runs[i]);
        }
        const std::size_t rows = vertical.end(y) - vertical.begin(y);
        QRgb* out = pixelsAt(frame, area.left(), y);
        for (std::size_t i = 0; i < runs.size(); ++i)
            out[i] = sums[i].mean(rows * runs[i].size());
    }
}

} // namespace

void renderNearest(const Scene& scene, const Viewport& viewport, QImage& frame) {
    forEachSide(scene, viewport, [&](const auto&... side) { drawNearest(side..., frame); });
}

void renderAveraged(const Scene& scene, const Viewport& viewport, QImage& frame, const std::stop_token& stop) {
    forEachSide(scene, viewport, [&](const auto&... side) { drawAveraged(side..., frame, stop); });
}

} // namespace umatscope
