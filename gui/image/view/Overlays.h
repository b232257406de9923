#pragma once

#include "engine/ops/frame/Scene.h"
#include "gui/core/view/Viewport.h"

#include <QPainter>
#include <QPolygonF>
#include <QTransform>

namespace umatscope {

// What the view draws over the frame. Positions count the widget's logical pixels.

/// Writes each pixel's value on it, where the zoom leaves room.
void drawPixelValues(QPainter& painter, const Frame& frame, const Viewport& viewport, double pixelRatio);

void drawBox(QPainter& painter, const Rect& region, const QString& caption, const Viewport& viewport,
             double pixelRatio);
/// Each is at least three pixels wide and high, so that one column of a large image shows.
void drawMarks(QPainter& painter, const std::vector<Rect>& marks, const Viewport& viewport, double pixelRatio);

/// One point is a ring, two are a line, and more are a closed shape. `toWidget` maps the image's pixels.
void drawOutlines(QPainter& painter, const QList<QPolygonF>& outlines, const QTransform& toWidget, double ringRadius);
void drawDivider(QPainter& painter, double x, const QRect& widget);

/// A caption on a dark plate that is readable over any image. `side` says where on the plate `anchor` lies.
void drawCaption(QPainter& painter, const QString& text, QPointF anchor, Qt::Alignment side = Qt::AlignLeft);

} // namespace umatscope
