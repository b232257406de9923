#include "gui/look/plot/PlotArea.h"

#include <algorithm>
#include <cmath>

namespace umatscope {

double PlotAxis::shareOf(double value) const {
    // Halves keep the span of the widest f64 data finite.
    const auto scaled = [this](double each) {
        return isLogarithmic ? std::log(std::max(each, range.lowest)) : each / 2;
    };
    const double span = scaled(range.highest) - scaled(range.lowest);
    return span > 0 ? std::clamp((scaled(value) - scaled(range.lowest)) / span, 0.0, 1.0) : 0.5;
}

double PlotArea::valueAt(double x) const {
    return std::lerp(across.range.lowest, across.range.highest, std::clamp((x - rect.left()) / rect.width(), 0.0, 1.0));
}

} // namespace umatscope
