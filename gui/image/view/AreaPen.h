#pragma once

#include "gui/core/Workbench.h"

#include <QPolygonF>
#include <QWidget>

namespace umatscope {

/// Lies over the picture while the user draws an ellipse or a polygon, and makes that the recipe's area.
class AreaPen : public QWidget {
    Q_OBJECT

public:
    AreaPen(Workbench& workbench, QWidget* picture);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void start(Area::Kind kind);
    void finish();
    // Between the widget's coordinates and the area's, in which a pixel's centre is whole.
    QPointF pointAt(QPointF position) const;
    QPointF positionOf(QPointF point) const;

    Workbench& m_workbench;
    Area::Kind m_kind = Area::Kind::Ellipse;
    /// A polygon's corners so far, or where the drag for an ellipse began.
    QPolygonF m_points;
    QPointF m_pointer;
    /// What cancelling brings back.
    Area m_before;
    Path m_drawnOn;
};

/// A button that names the recipe's area, with a menu to draw, load or clear one.
QWidget* makeAreaRow(Workbench& workbench);

} // namespace umatscope
