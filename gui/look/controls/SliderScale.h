#pragma once

#include "engine/image/Depth.h"
#include <span>
#include <vector>

namespace umatscope {

/// The values at a slider's positions 0 to `steps()`: round numbers that span a range.
class SliderScale {
public:
    SliderScale() = default;

    /// Steps of `step` from `lowest` up to `highest`.
    static SliderScale whole(int lowest, int highest, int step = 1);

    /// The same for steps of thousandths or more.
    static SliderScale stepped(const Range& range, double step);

    /// Every value of 8-bit and 16-bit data. Wider data gets 400 to 1000 steps of 1, 2 or 5 times a power of ten.
    static SliderScale over(const Range& range, Depth depth);

    /// One position for each of these values, which must rise.
    static SliderScale among(std::span<const int> stops);

    int steps() const { return m_steps; }
    double valueAt(int position) const;
    int positionOf(double value) const;
    /// From 0 at the left end to 1 at the right one, also for a value between two positions.
    double shareOf(double value) const { return exactPositionOf(value) / m_steps; }
    Range range() const { return {valueAt(0), valueAt(m_steps)}; }

    bool operator==(const SliderScale&) const = default;

private:
    double exactPositionOf(double value) const;

    /// If there are any, they are the values.
    std::vector<int> m_stops;
    /// The value at a position is (m_first + position * m_digits) * 10^m_exponent.
    double m_first = 0;
    int m_digits = 1;
    int m_exponent = 0;
    int m_steps = 1;
};

} // namespace umatscope
