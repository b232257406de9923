#include "gui/look/controls/SliderScale.h"

#include <QByteArray>
#include <fmt/format.h>

namespace umatscope {

SliderScale SliderScale::whole(int lowest, int highest, int step) {
    SliderScale scale;
    scale.m_first = lowest;
    scale.m_digits = step;
    scale.m_steps = std::max(1, (highest - lowest) / step);
    return scale;
}

SliderScale SliderScale::stepped(const Range& range, double step) {
    const auto thousandths = [](double value) { return static_cast<int>(std::lround(1000 * value)); };
    SliderScale scale = whole(thousandths(range.lowest), thousandths(range.highest), thousandths(step));
    scale.m_exponent = -3;
    return scale;
}

SliderScale SliderScale::over(const Range& range, Depth depth) {
    if (!isFloat(depth) && range.highest - range.lowest <= 65535)
        return whole(static_cast<int>(range.lowest), static_cast<int>(range.highest));

    // Flat data still gets a slider, and no step is finer than a double can tell apart.
    const double magnitude = std::max(std::abs(range.lowest), std::abs(range.highest));
    const bool flat = range.lowest == range.highest;
    const double thousandth =
        flat ? (magnitude > 0 ? magnitude : 1) / 1000 : range.highest / 1000 - range.lowest / 1000;
    const double finest = std::max({thousandth, magnitude * 1e-14, 1e-300});

    SliderScale scale;
    scale.m_exponent = static_cast<int>(std::floor(std::log10(finest)));
    const double unit = std::pow(10.0, scale.m_exponent);
    const double digits = finest / unit;
    scale.m_digits = digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10;
    const double first = std::floor(range.lowest / unit / scale.m_digits) - (flat ? 250 : 0);
    const double last = std::ceil(range.highest / unit / scale.m_digits) + (flat ? 250 : 0);
    scale.m_first = first * scale.m_digits;
    scale.m_steps = std::max(1, static_cast<int>(last - first));
    return scale;
}

SliderScale SliderScale::among(std::span<const int> stops) {
    SliderScale scale;
    scale.m_stops.assign(stops.begin(), stops.end());
    scale.m_steps = static_cast<int>(stops.size()) - 1;
    return scale;
}

double SliderScale::valueAt(int position) const {
    if (!m_stops.empty())
        return m_stops.at(position);
    // Going through text gives the double nearest to the decimal, where multiplying would give 0.30000000000000004.
    const std::string decimal =
        fmt::format("{:.0f}e{}", m_first + static_cast<double>(position) * m_digits, m_exponent);
    const Range finite = limits(Depth::F64);
    return std::clamp(QByteArray::fromStdString(decimal).toDouble(), finite.lowest, finite.highest);
}

double SliderScale::exactPositionOf(double value) const {
    if (m_stops.empty())
        return std::clamp<double>((value / std::pow(10.0, m_exponent) - m_first) / m_digits, 0, m_steps);
    const auto above = std::lower_bound(m_stops.begin() + 1, m_stops.end() - 1, value);
    return static_cast<double>(above - m_stops.begin()) - std::clamp((*above - value) / (*above - above[-1]), 0.0, 1.0);
}

int SliderScale::positionOf(double value) const {
    return static_cast<int>(std::lround(exactPositionOf(value)));
}

} // namespace umatscope
