#pragma once

#include "engine/base/Parallel.h"
#include "engine/ops/Table.h"
#include <array>
#include <optional>

namespace umatscope {

/// An object's runs, in reading order.
using RunsOfObject = std::span<const ObjectRun>;

/// A pixel's sides, in the unit that a length is wanted in.
struct PixelSides {
    double width = 1;
    double height = 1;

    bool operator==(const PixelSides&) const = default;
};

/// Calls `work(first, end)` for parts of that many runs, whose pixels take so many bytes. An object that fills much of
/// the image would otherwise keep one core busy long after the others have ended.
template <class Work>
void shareRuns(std::size_t runs, std::size_t bytes, const Work& work) {
    constexpr std::size_t bytesOfARun = 128;
    if (const std::size_t all = bytes + runs * bytesOfARun; all < 2 << 20)
        work(0, runs);
    else
        inBands(static_cast<int>(runs), all / runs, work);
}

/// The parts of the runs that lie outside the no-data mask, which can be empty.
std::vector<ObjectRun> validPartsOf(std::span<const ObjectRun> runs, const Image& noDataMask);

double areaOf(RunsOfObject runs);

/// The measures of one object's shape. What several of them need is worked out once.
class Geometry {
public:
    /// Of the ellipse with the same second moments.
    struct Axes {
        double longest = 0;
        double shortest = 0;
    };

    /// The runs must outlive it.
    explicit Geometry(RunsOfObject runs) : m_runs(runs), m_area(areaOf(runs)) {}

    RunsOfObject runs() const { return m_runs; }
    /// In pixels.
    double area() const { return m_area; }
    /// By Crofton's formula, from the lines of four directions that cross the outline.
    double perimeter(PixelSides pixel);
    Axes axes(PixelSides pixel);

    // Both are of the convex hull of the pixels' corners.
    double feret(PixelSides pixel);
    double hullArea();

private:
    struct Corner {
        double y = 0;
        double x = 0;
    };

    static double turnOf(const Corner& from, const Corner& over, const Corner& to);
    const std::vector<Corner>& hull();

    RunsOfObject m_runs;
    double m_area;
    /// See pixelsBelowOthers.
    std::optional<std::array<double, 3>> m_belowOthers;
    std::optional<std::pair<PixelSides, Axes>> m_axes;
    std::vector<Corner> m_hull;
};

} // namespace umatscope
