#pragma once

#include "engine/watch/live/CallView.h"

#include <QPolygonF>

namespace umatscope {

/// A call's outlines for drawing, through the centres of their pixels. Those beyond 100,000 points are left out.
inline QList<QPolygonF> polygonsOf(const CallView& view) {
    constexpr std::size_t mostPoints = 100'000;
    QList<QPolygonF> polygons;
    for (std::size_t index = 0, points = 0; view.outlines && index < view.outlines->size() && points < mostPoints;
         ++index) {
        QPolygonF& polygon = polygons.emplace_back();
        for (const auto& [x, y] : (*view.outlines)[index])
            polygon << QPointF(x + 0.5, y + 0.5);
        points += polygon.size();
    }
    return polygons;
}

} // namespace umatscope
