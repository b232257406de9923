#pragma once

#include "gui/look/plot/PlotPainter.h"

#include <QWidget>

namespace umatscope {

/// The widget behind every chart. A chart says what its axes span and which marks it has, and hears of picks in the
/// values of those axes.
class Plot : public QWidget {
protected:
    virtual PlotArea area() const = 0;
    virtual void draw(PlotPainter& painter) const = 0;
    /// The left button has been pressed or dragged over that value of the axis across.
    virtual void pick(double /*value*/) {}
    /// The left or the right arrow key has been pressed, for -1 or 1. False leaves the key to the window.
    virtual bool step(int /*direction*/) { return false; }

    void paintEvent(QPaintEvent* event) final;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
};

} // namespace umatscope
