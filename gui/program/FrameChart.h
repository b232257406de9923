#pragma once

#include "gui/program/Inspection.h"

#include <QWidget>

namespace umatscope {

/// A bar for each frame of a watched program. Where there are more frames than bars, each shows the slowest of its own.
class FrameChart : public QWidget {
public:
    explicit FrameChart(Inspection& inspection);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::size_t barCount() const;
    double barWidth() const;
    std::size_t firstFrameOf(std::size_t bar) const;
    std::size_t slowestFrameOf(std::size_t bar) const;

    Inspection& m_inspection;
};

} // namespace umatscope
