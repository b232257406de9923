#pragma once

#include "engine/chain/Race.h"
#include "gui/look/plot/Plot.h"

namespace umatscope {

/// A bar for each lap, split into upload, kernel, download and the rest, all on one linear scale.
class RaceChart : public Plot {
public:
    RaceChart();

    void setLaps(const std::vector<Lap>& laps);

protected:
    PlotArea area() const override;
    void draw(PlotPainter& painter) const override;

private:
    std::vector<Lap> m_laps;
};

} // namespace umatscope
