#pragma once

#include "gui/look/Theme.h"

#include <QPainter>

namespace umatscope {

void fillRounded(QPainter& painter, const QRectF& area, const QColor& colour, double radius = spacing::radius);

/// A line just inside the area.
void outlineRounded(QPainter& painter, const QRectF& area, const QColor& colour, double width = 1,
                    double radius = spacing::radius);

void drawFocus(QPainter& painter, const QRectF& area, const QPalette& palette);

/// Fills a chart that has nothing to show yet with words that say what will come.
void paintPlaceholder(QPainter& painter, const QWidget& chart, const QString& text);

/// One line in which every digit is as wide as a zero, so that nothing moves while a number changes. It is centred
/// from top to bottom, and shortened if it does not fit. Gives its width.
double drawFigures(QPainter& painter, const QRectF& area, const QString& text, Qt::Alignment side = Qt::AlignLeft);

} // namespace umatscope
