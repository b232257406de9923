#pragma once

#include "engine/image/Depth.h"

#include <QRectF>

namespace umatscope {

/// The values that one side of a plot spans.
struct PlotAxis {
    Range range{0, 1};
    bool isLogarithmic = false;

    /// Milliseconds from 10 µs to 10 s, which hold a memory hit and a cold compile in one picture.
    static PlotAxis ofTimes() { return {{0.01, 10'000}, true}; }

    /// From 0 at the lowest value to 1 at the highest. On an axis of one value, all lie in the middle.
    double shareOf(double value) const;
};

/// Where a plot's values lie in its widget.
struct PlotArea {
    QRectF rect;
    PlotAxis across;
    PlotAxis upward;

    double xOf(double value) const { return rect.left() + rect.width() * across.shareOf(value); }
    double yOf(double value) const { return rect.bottom() - rect.height() * upward.shareOf(value); }
    QPointF placeOf(const QPointF& values) const { return {xOf(values.x()), yOf(values.y())}; }
    /// For a linear axis across. Beside the plot it is the value of the nearer end.
    double valueAt(double x) const;
};

} // namespace umatscope
