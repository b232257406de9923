#pragma once

#include "engine/ops/Table.h"

namespace umatscope {

/// An object's runs, in reading order.
using RunsOfObject = std::span<const ObjectRun>;

/// A pixel's sides, in the unit that a length is wanted in.
struct PixelSides {
    double width = 1;
    double height = 1;
};

/// The parts of the runs that lie outside the no-data mask, which can be empty.
std::vector<ObjectRun> validPartsOf(std::span<const ObjectRun> runs, const Image& noDataMask);

double areaOf(RunsOfObject runs);
/// By Crofton's formula, from the lines of four directions that cross the outline.
double perimeterOf(RunsOfObject runs, PixelSides pixel);

/// Of the ellipse with the same second moments.
struct Axes {
    double longest = 0;
    double shortest = 0;
};
Axes axesOf(RunsOfObject runs, PixelSides pixel);

// Both are of the convex hull of the pixels' corners.
double feretOf(RunsOfObject runs, PixelSides pixel);
double hullAreaOf(RunsOfObject runs);

} // namespace umatscope
