#include "engine/ops/objects/HostObjects.h"

#include "engine/base/Memory.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <deque>

namespace umatscope {
namespace {

struct Tally {
    std::uint64_t area = 0;
    std::uint64_t sumOfX = 0;
    std::uint64_t sumOfY = 0;
    int left = INT_MAX;
    int top = INT_MAX;
    int right = 0;
    int bottom = 0;
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    long double sum = 0;

    void add(int x, int y, double sample) {
        ++area;
        sumOfX += x;
        sumOfY += y;
        left = std::min(left, x);
        top = std::min(top, y);
        right = std::max(right, x);
        bottom = y;
        // In this order a NaN stays.
        lowest = std::isnan(sample) ? sample : std::min(lowest, sample);
        highest = std::isnan(sample) ? sample : std::max(highest, sample);
        sum += sample;
    }

    Object object() const {
        const auto meanOf = [this](auto total) { return static_cast<double>(total / static_cast<double>(area)); };
        return {area,        meanOf(sumOfX), meanOf(sumOfY), {left, top, right - left + 1, bottom - top + 1},
                meanOf(sum), lowest,         highest};
    }
};

/// Gives the newest id to all that hangs together with one pixel.
void flood(const HostMask& mask, Connectivity connectivity, int startX, int startY, HostLabels& labels,
           std::deque<std::pair<int, int>>& open) {
    constexpr std::array<std::pair<int, int>, 8> neighbours{
        {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}};
    const auto reach = [&](int x, int y) {
        if (x < 0 || y < 0 || x >= mask.width() || y >= mask.height() || mask.row(y)[x] == 0 || labels.at(x, y) != 0)
            return;
        labels.ids[static_cast<std::size_t>(y) * mask.width() + x] = labels.count;
        open.emplace_back(x, y);
    };
    for (reach(startX, startY); !open.empty(); open.pop_front()) {
        for (const auto& [dx, dy] : std::span(neighbours).first(static_cast<std::size_t>(connectivity)))
            reach(open.front().first + dx, open.front().second + dy);
    }
}

} // namespace

HostLabels HostLabels::of(const HostMask& mask, Connectivity connectivity) {
    requireMemory(mask.pixels().size() * sizeof(std::uint32_t));
    HostLabels labels{mask.width(), mask.height(), std::vector<std::uint32_t>(mask.pixels().size())};
    std::deque<std::pair<int, int>> open;
    for (int y = 0; y < mask.height(); ++y) {
        for (int x = 0; x < mask.width(); ++x) {
            if (mask.row(y)[x] != 0 && labels.at(x, y) == 0) {
                ++labels.count;
                flood(mask, connectivity, x, y, labels, open);
            }
        }
    }
    return labels;
}

std::vector<ObjectRun> HostLabels::runs() const {
    std::vector<ObjectRun> all;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            if (at(x, y) != 0 && at(x - 1, y) == 0)
                all.push_back({at(x, y) - 1, y, x});
            if (at(x, y) != 0)
                all.back().end = x + 1;
        }
    }
    return all;
}

Table hostMeasure(const HostLabels& labels, const Image& grey) {
    requireMemory(labels.count * sizeof(Tally));
    const auto tallies = std::make_shared<std::vector<Tally>>(labels.count);
    visitDepth(grey.depth(), [&]<class T>(T) {
        for (int y = 0; y < grey.height(); ++y) {
            for (int x = 0; x < grey.width(); ++x) {
                if (const std::uint32_t id = labels.at(x, y); id != 0)
                    (*tallies)[id - 1].add(x, y, grey.row<T>(y)[x]);
            }
        }
    });
    return tableOf(labels.count, [tallies](std::size_t row) { return (*tallies)[row].object(); });
}

Image hostPaint(const HostLabels& labels, const Image& image, const ObjectStyle& style) {
    Image painting({image.width(), image.height(), 3});
    for (int y = 0; y < image.height(); ++y) {
        std::uint8_t* out = painting.row<std::uint8_t>(y).data();
        for (int x = 0; x < image.width(); ++x) {
            const std::uint32_t id = labels.at(x, y);
            const bool isInner = style.outlines && std::min({labels.at(x - 1, y), labels.at(x + 1, y),
                                                             labels.at(x, y - 1), labels.at(x, y + 1)}) != 0;
            for (int channel = 0; channel < 3; ++channel) {
                const double level =
                    (image.at(x, y, image.channels() >= 3 ? channel : 0) - style.range.lowest) * style.gain();
                *out++ = id != 0 && !isInner
                             ? static_cast<std::uint8_t>(objectColours.at((id - 1) % objectColours.size()) >>
                                                         (16 - 8 * channel))
                             : static_cast<std::uint8_t>(std::min(255.0, std::max(0.0, level)));
            }
        }
    }
    return painting;
}

} // namespace umatscope
