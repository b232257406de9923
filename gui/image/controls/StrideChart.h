#pragma once

#include "gui/core/Workbench.h"
#include "gui/look/controls/NumberControl.h"
#include "gui/look/plot/Plot.h"

#include <deque>
#include <map>

namespace umatscope {

/// A bar over each stride that has been tried, with the time that the kernel took in its latest run.
class StrideChart : public Plot {
public:
    /// The bars stand over the slider of `control`.
    StrideChart(Workbench& workbench, const NumberControl& control);

protected:
    PlotArea area() const override;
    void draw(PlotPainter& painter) const override;

private:
    /// The times of runs that differ only in their stride, their thresh and their maxval.
    struct Series {
        std::string device;
        Shape shape;
        Values others;
        std::map<int, double> kernelMs;
    };

    void note();

    Workbench& m_workbench;
    const NumberControl& m_control;
    /// The latest run's comes first.
    std::deque<Series> m_series;
    /// Of the run that shows. It is 0 if that run launched no kernel with a stride.
    int m_stride = 0;
    Origin m_origin = Origin::Memory;
};

} // namespace umatscope
