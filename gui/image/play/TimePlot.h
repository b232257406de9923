#pragma once

#include "gui/core/Workbench.h"

#include "gui/look/plot/Plot.h"

namespace umatscope {

/// The count of objects and the selected share of each page that has been shown. A click or a drag goes to a page.
class TimePlot : public Plot {
    Q_OBJECT

public:
    explicit TimePlot(Workbench& workbench);

    /// Takes what a run of the whole file has measured on one page with the current settings.
    void take(int page, double objects, double share);

protected:
    PlotArea area() const override;
    void draw(PlotPainter& painter) const override;
    void pick(double value) override;

private:
    /// Values that a page lacks are NaN.
    struct Point {
        float objects = NAN;
        float share = NAN;
        /// It differs from `m_settings` for a page that was shown with other settings.
        int settings = 0;
        bool compiled = false;
    };

    void note();
    /// Its lowest lies above its highest if no page has that value.
    Range rangeOf(float Point::*value) const;
    void drawScale(PlotPainter& painter, const Range& range, bool isShare) const;
    void drawAxes(PlotPainter& painter, const std::array<QColor, 2>& colours) const;
    void drawSeries(PlotPainter& painter, float Point::*value, const QColor& colour, bool isFilled) const;

    Workbench& m_workbench;
    std::vector<Point> m_points;
    std::size_t m_place = 0;
    /// The file, and the first page of the played axis.
    std::pair<const ImageSource*, int> m_series{};
    Recipe m_recipe;
    int m_settings = 0;
    bool m_hasCompiled = false;
};

} // namespace umatscope
