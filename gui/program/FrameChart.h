#pragma once

#include "gui/program/Inspection.h"

#include "gui/look/plot/Plot.h"

namespace umatscope {

/// A bar for each frame of a watched program. Where there are more frames than bars, each shows the slowest of its own.
class FrameChart : public Plot {
public:
    explicit FrameChart(Inspection& inspection);

protected:
    PlotArea area() const override;
    void draw(PlotPainter& painter) const override;
    void pick(double value) override;
    bool step(int direction) override;

private:
    std::size_t barCount() const;

    std::size_t firstFrameOf(std::size_t bar) const;
    std::size_t slowestFrameOf(std::size_t bar) const;

    Inspection& m_inspection;
};

} // namespace umatscope
