#include "engine/ops/objects/Geometry.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numbers>
#include <ranges>
#include <utility>

#include "engine/ops/nodata/NoDataMask.h"

namespace umatscope {
namespace {

/// The pixels that have one of the object in the row above: a column to their right, straight up, and a column to their
/// left.
std::array<std::int64_t, 3> pixelsBelowOthers(RunsOfObject runs, std::size_t first, std::size_t end) {
    std::array<std::int64_t, 3> counts{};
    auto above = std::ranges::lower_bound(runs.first(first), runs[first].y - 1, {}, &ObjectRun::y);
    for (const ObjectRun& run : runs.first(end).subspan(first)) {
        while (above->y < run.y - 1 || (above->y == run.y - 1 && above->end < run.left))
            ++above;
        for (auto each = above; each->y == run.y - 1 && each->left <= run.end; ++each) {
            for (const int shift : {-1, 0, 1})
                counts[shift + 1] +=
                    std::max(0, std::min(run.end, each->end + shift) - std::max(run.left, each->left + shift));
        }
    }
    return counts;
}

} // namespace

std::vector<ObjectRun> validPartsOf(std::span<const ObjectRun> runs, const Image& noDataMask) {
    if (noDataMask.empty())
        return {runs.begin(), runs.end()};
    std::vector<ObjectRun> parts;
    for (const ObjectRun& run : runs) {
        forValidRuns(noDataMask.row<std::uint8_t>(run.y).subspan(run.left, run.end - run.left), [&](std::size_t first,
                                                                                                    std::size_t end) {
            parts.push_back({run.object, run.y, run.left + static_cast<int>(first), run.left + static_cast<int>(end)});
        });
    }
    return parts;
}

double areaOf(RunsOfObject runs) {
    double area = 0;
    for (const ObjectRun& run : runs)
        area += run.end - run.left;
    return area;
}

double Geometry::perimeter(PixelSides pixel) {
    using std::numbers::pi;
    if (!m_belowOthers) {
        std::array<double, 3>& all = m_belowOthers.emplace();
        std::mutex mutex;
        shareRuns(m_runs.size(), 0, [&](std::size_t first, std::size_t end) {
            const std::array counts = pixelsBelowOthers(m_runs, first, end);
            const std::scoped_lock lock(mutex);
            std::ranges::transform(all, counts, all.begin(), std::plus());
        });
    }
    const auto entries = [&](int shift) { return m_area - m_belowOthers->at(shift + 1); };
    // Each direction counts by the distance between its lines, and by the angles that lie nearest to it.
    const double diagonal = std::atan2(pixel.height, pixel.width);
    return static_cast<double>(m_runs.size()) * pixel.height * diagonal +
           entries(0) * pixel.width * (pi / 2 - diagonal) +
           (entries(1) + entries(-1)) * pixel.width * std::sin(diagonal) * pi / 4;
}

Geometry::Axes Geometry::axes(PixelSides pixel) {
    if (m_axes && m_axes->first == pixel)
        return m_axes->second;
    const RunsOfObject runs = m_runs;
    const auto meanOf = [&](const auto& term) {
        double sum = 0;
        for (const ObjectRun& run : runs) {
            const double length = run.end - run.left;
            sum += length * term((run.left + (length - 1) / 2 - runs[0].left) * pixel.width,
                                 (run.y - runs[0].y) * pixel.height, length);
        }
        return sum / m_area;
    };
    const double midX = meanOf([](double x, double, double) { return x; });
    const double midY = meanOf([](double, double y, double) { return y; });
    const double xx = meanOf([&](double x, double, double length) {
        return (x - midX) * (x - midX) + (length * length - 1) / 12 * pixel.width * pixel.width;
    });
    const double yy = meanOf([&](double, double y, double) { return (y - midY) * (y - midY); });
    const double xy = meanOf([&](double x, double y, double) { return (x - midX) * (y - midY); });
    const double spread = std::hypot((xx - yy) / 2, xy);
    m_axes = {pixel, {4 * std::sqrt((xx + yy) / 2 + spread), 4 * std::sqrt(std::max(0.0, (xx + yy) / 2 - spread))}};
    return m_axes->second;
}

double Geometry::turnOf(const Corner& from, const Corner& over, const Corner& to) {
    return (over.y - from.y) * (to.x - from.x) - (over.x - from.x) * (to.y - from.y);
}

/// It goes down the left ends of the rows and up their right ends.
const std::vector<Geometry::Corner>& Geometry::hull() {
    if (!m_hull.empty())
        return m_hull;
    const auto addSide = [this](const auto& runs, int ObjectRun::*end, int firstEdge) {
        const std::size_t first = m_hull.size();
        int y = -1;
        for (const ObjectRun& run : runs) {
            if (std::exchange(y, run.y) == run.y)
                continue;
            for (const int edge : {firstEdge, 1 - firstEdge}) {
                const Corner corner{1.0 * y + edge, 1.0 * (run.*end)};
                // Two rows meet on each edge, and only the corner that lies farther out counts.
                if (m_hull.size() > first && m_hull.back().y == corner.y) {
                    if ((corner.x < m_hull.back().x) == (firstEdge == 1))
                        continue;
                    m_hull.pop_back();
                }
                while (m_hull.size() >= first + 2 && turnOf(*(m_hull.end() - 2), m_hull.back(), corner) <= 0)
                    m_hull.pop_back();
                m_hull.push_back(corner);
            }
        }
    };
    m_hull.reserve(32);
    addSide(m_runs, &ObjectRun::left, 0);
    addSide(std::views::reverse(m_runs), &ObjectRun::end, 1);
    return m_hull;
}

double Geometry::feret(PixelSides pixel) {
    const std::span<const Corner> corners = hull();
    double square = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Corner& from = corners[i];
        for (const Corner& to : corners.first(i))
            square = std::max(square,
                              std::pow((to.x - from.x) * pixel.width, 2) + std::pow((to.y - from.y) * pixel.height, 2));
    }
    return std::sqrt(square);
}

double Geometry::hullArea() {
    const std::vector<Corner>& corners = hull();
    double twice = 0;
    for (std::size_t i = 2; i < corners.size(); ++i)
        twice += turnOf(corners[0], corners[i - 1], corners[i]);
    return twice / 2;
}

} // namespace umatscope
