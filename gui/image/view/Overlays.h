#pragma once

#include "engine/ops/frame/Scene.h"
#include "gui/core/view/Viewport.h"

#include <QPainter>

namespace umatscope {

// What the view draws over the frame. Positions count the widget's logical pixels.

/// Writes each pixel's value on it, where the zoom leaves room.
void drawPixelValues(QPainter& painter, const Frame& frame, const Viewport& viewport, double pixelRatio);

void drawBox(QPainter& painter, const Rect& region, const QString& caption, const Viewport& viewport,
             double pixelRatio);
/// Each is at least three pixels wide and high, so that one column of a large image shows.
void drawMarks(QPainter& painter, const std::vector<Rect>& marks, const Viewport& viewport, double pixelRatio);

void drawDivider(QPainter& painter, double x, const QRect& widget);

/// A caption on a dark plate that is readable over any image. `side` says where on the plate `anchor` lies.
void drawCaption(QPainter& painter, const QString& text, QPointF anchor, Qt::Alignment side = Qt::AlignLeft);

} // namespace umatscope
