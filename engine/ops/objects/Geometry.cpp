#include "engine/ops/objects/Geometry.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "engine/ops/nodata/NoDataMask.h"

namespace umatscope {
namespace {

struct Corner {
    double y = 0;
    double x = 0;

    auto operator<=>(const Corner&) const = default;
};

/// The pixels that have one of the object in the row above, `shift` columns to their left.
double pixelsBelowOthers(RunsOfObject runs, int shift) {
    double count = 0;
    auto above = runs.begin();
    for (const ObjectRun& run : runs) {
        while (above->y < run.y - 1 || (above->y == run.y - 1 && above->end + shift <= run.left))
            ++above;
        for (auto each = above; each->y == run.y - 1 && each->left + shift < run.end; ++each)
            count += std::min(run.end, each->end + shift) - std::max(run.left, each->left + shift);
    }
    return count;
}

double turnOf(const Corner& from, const Corner& over, const Corner& to) {
    return (over.y - from.y) * (to.x - from.x) - (over.x - from.x) * (to.y - from.y);
}

std::vector<Corner> hullOf(RunsOfObject runs) {
    std::vector<Corner> corners;
    for (const ObjectRun& run : runs) {
        for (const int y : {run.y, run.y + 1})
            corners.insert(corners.end(), {{1.0 * y, 1.0 * run.left}, {1.0 * y, 1.0 * run.end}});
    }
    std::ranges::sort(corners);
    std::vector<Corner> hull;
    for (int side = 0; side < 2; ++side) {
        const std::size_t first = hull.size();
        for (const Corner& corner : corners) {
            while (hull.size() >= first + 2 && turnOf(*(hull.end() - 2), hull.back(), corner) <= 0)
                hull.pop_back();
            hull.push_back(corner);
        }
        hull.pop_back();
        std::ranges::reverse(corners);
    }
    return hull;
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

double perimeterOf(RunsOfObject runs, PixelSides pixel) {
    using std::numbers::pi;
    const double area = areaOf(runs);
    const auto entries = [&](int shift) { return area - pixelsBelowOthers(runs, shift); };
    // Each direction counts by the distance between its lines, and by the angles that lie nearest to it.
    const double diagonal = std::atan2(pixel.height, pixel.width);
    return static_cast<double>(runs.size()) * pixel.height * diagonal + entries(0) * pixel.width * (pi / 2 - diagonal) +
           (entries(1) + entries(-1)) * pixel.width * std::sin(diagonal) * pi / 4;
}

Axes axesOf(RunsOfObject runs, PixelSides pixel) {
    const double area = areaOf(runs);
    const auto meanOf = [&](const auto& term) {
        double sum = 0;
        for (const ObjectRun& run : runs) {
            const double length = run.end - run.left;
            sum += length * term((run.left + (length - 1) / 2 - runs[0].left) * pixel.width,
                                 (run.y - runs[0].y) * pixel.height, length);
        }
        return sum / area;
    };
    const double midX = meanOf([](double x, double, double) { return x; });
    const double midY = meanOf([](double, double y, double) { return y; });
    const double xx = meanOf([&](double x, double, double length) {
        return (x - midX) * (x - midX) + (length * length - 1) / 12 * pixel.width * pixel.width;
    });
    const double yy = meanOf([&](double, double y, double) { return (y - midY) * (y - midY); });
    const double xy = meanOf([&](double x, double y, double) { return (x - midX) * (y - midY); });
    const double spread = std::hypot((xx - yy) / 2, xy);
    return {4 * std::sqrt((xx + yy) / 2 + spread), 4 * std::sqrt(std::max(0.0, (xx + yy) / 2 - spread))};
}

double feretOf(RunsOfObject runs, PixelSides pixel) {
    const std::vector<Corner> hull = hullOf(runs);
    double square = 0;
    for (const Corner& from : hull) {
        for (const Corner& to : hull)
            square = std::max(square,
                              std::pow((to.x - from.x) * pixel.width, 2) + std::pow((to.y - from.y) * pixel.height, 2));
    }
    return std::sqrt(square);
}

double hullAreaOf(RunsOfObject runs) {
    const std::vector<Corner> hull = hullOf(runs);
    double twice = 0;
    for (std::size_t i = 2; i < hull.size(); ++i)
        twice += turnOf(hull[0], hull[i - 1], hull[i]);
    return twice / 2;
}

} // namespace umatscope
