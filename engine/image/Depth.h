#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>

namespace umatscope {

/// The type of one sample.
enum class Depth : std::uint8_t { U8, S8, U16, S16, S32, F32, F64 };

inline constexpr std::array allDepths{Depth::U8, Depth::S8, Depth::U16, Depth::S16, Depth::S32, Depth::F32, Depth::F64};

/// Calls `visitor` with a zero of the depth's C++ type.
template <class Visitor>
decltype(auto) visitDepth(Depth depth, const Visitor& visitor) {
    switch (depth) {
    case Depth::U8:
        return visitor(std::uint8_t{});
    case Depth::S8:
        return visitor(std::int8_t{});
    case Depth::U16:
        return visitor(std::uint16_t{});
    case Depth::S16:
        return visitor(std::int16_t{});
    case Depth::S32:
        return visitor(std::int32_t{});
    case Depth::F32:
        return visitor(float{});
    case Depth::F64:
        break;
    }
    return visitor(double{});
}

/// A closed interval of sample values.
struct Range {
    double lowest = 0;
    double highest = 0;

    bool operator==(const Range&) const = default;
};

std::string_view name(Depth depth);
std::size_t sampleBytes(Depth depth);
bool isFloat(Depth depth);

/// The finite values that the depth can hold.
Range limits(Depth depth);

/// How far a sample lies above another. Two NaNs are alike, and a NaN lies infinitely far from any number.
inline double signedDistance(double sample, double other) {
    const double distance = sample - other;
    return !std::isnan(distance) ? distance : std::isnan(sample) == std::isnan(other) ? 0 : HUGE_VAL;
}

/// The nearest value of T, with halves rounded to even. Floats keep their infinities.
template <class T>
T saturate(double value) {
    constexpr auto lowest = static_cast<double>(std::numeric_limits<T>::lowest());
    constexpr auto highest = static_cast<double>(std::numeric_limits<T>::max());
    if constexpr (std::is_integral_v<T>)
        return static_cast<T>(std::clamp(std::nearbyint(value), lowest, highest));
    else
        return static_cast<T>(std::isinf(value) ? value : std::clamp(value, lowest, highest));
}

} // namespace umatscope
