#include "engine/ops/frame/HostFrame.h"

#include "engine/ops/frame/Colours.h"

#include <numeric>

namespace umatscope {
namespace {

Colour* pixelsAt(Image& frame, int x, int y) {
    return reinterpret_cast<Colour*>(frame.rowData(y)) + x;
}

/// The sums of the red, green and blue of many pixels.
struct ColourSum {
    std::uint64_t red = 0;
    std::uint64_t green = 0;
    std::uint64_t blue = 0;

    void add(std::span<const Colour> colours) {
        // Red and blue share one addition, in halves that a run of 256 cannot overflow.
        for (; !colours.empty(); colours = colours.subspan(std::min<std::size_t>(256, colours.size()))) {
            std::uint32_t redAndBlue = 0;
            std::uint32_t shiftedGreen = 0;
            for (const Colour colour : colours.first(std::min<std::size_t>(256, colours.size()))) {
                redAndBlue += colour & 0xff00ffU;
                shiftedGreen += colour & 0xff00U;
            }
            red += redAndBlue >> 16U;
            green += shiftedGreen >> 8U;
            blue += redAndBlue & 0xffffU;
        }
    }

    Colour mean(std::uint64_t count) const {
        const auto level = [count](std::uint64_t sum) { return static_cast<Colour>((sum + count / 2) / count); };
        return 0xff000000 | level(red) << 16U | level(green) << 8U | level(blue);
    }
};

} // namespace

void renderNearest(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Image>& pictures, Image& frame) {
    const Axis& vertical = geometry.vertical;
    for (const auto& [layer, area] : scene) {
        std::vector<int> columns(area.width);
        for (int i = 0; i < area.width; ++i)
            columns[i] = geometry.horizontal.centre(area.x + i);
        for (int y = area.y; y < area.y + area.height; ++y) {
            if (y > area.y && vertical.centre(y) == vertical.centre(y - 1))
                std::copy_n(pixelsAt(frame, area.x, y - 1), columns.size(), pixelsAt(frame, area.x, y));
            else
                layerColours(layer, pictures, vertical.centre(y), columns, pixelsAt(frame, area.x, y));
        }
    }
}

void renderAveraged(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Image>& pictures, Image& frame,
                    const std::stop_token& stop, int mostRows) {
    const Axis& horizontal = geometry.horizontal;
    const Axis& vertical = geometry.vertical;
    for (const auto& [layer, area] : scene) {
        const int first = horizontal.begin(area.x);
        std::vector<int> columns(horizontal.end(area.x + area.width - 1) - first);
        std::iota(columns.begin(), columns.end(), first);
        std::vector<Colour> colours(columns.size());
        std::vector<std::span<const Colour>> runs;
        for (int x = area.x; x < area.x + area.width; ++x)
            runs.emplace_back(&colours[horizontal.begin(x) - first], horizontal.end(x) - horizontal.begin(x));

        for (int y = area.y; y < area.y + area.height; ++y) {
            std::vector<ColourSum> sums(runs.size());
            const int rowStep = std::max(1, (vertical.end(y) - vertical.begin(y)) / mostRows);
            std::size_t rows = 0;
            for (std::int64_t row = vertical.begin(y); row < vertical.end(y); row += rowStep, ++rows) {
                if (stop.stop_requested())
                    return;
                layerColours(layer, pictures, static_cast<int>(row), columns, colours.data());
                for (std::size_t i = 0; i < runs.size(); ++i)
                    sums[i].add(runs[i]);
            }
            Colour* out = pixelsAt(frame, area.x, y);
            for (std::size_t i = 0; i < runs.size(); ++i)
                out[i] = sums[i].mean(rows * runs[i].size());
        }
    }
}

Image hostFrame(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Image>& pictures, int mostRows) {
    Image frame(geometry.shape());
    if (geometry.scale() < 1)
        renderAveraged(scene, geometry, pictures, frame, {}, mostRows);
    else
        renderNearest(scene, geometry, pictures, frame);
    return frame;
}

} // namespace umatscope
