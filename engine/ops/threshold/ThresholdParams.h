#pragma once

#include "engine/image/Image.h"

#include <optional>

namespace umatscope {

/// The values are OpenCV's codes.
enum class ThresholdType : std::uint8_t { Binary, BinaryInv, Trunc, ToZero, ToZeroInv };

inline constexpr std::array allThresholdTypes{ThresholdType::Binary, ThresholdType::BinaryInv, ThresholdType::Trunc,
                                              ThresholdType::ToZero, ThresholdType::ToZeroInv};

/// Such as "binary-inv".
std::string_view name(ThresholdType type);

/// Such as "THRESH_BINARY_INV".
std::string_view defineName(ThresholdType type);

struct ThresholdParams {
    ThresholdType type = ThresholdType::Binary;
    double thresh = 100;
    double maxval = 255;

    bool operator==(const ThresholdParams&) const = default;
};

/// 100 on u8, and otherwise the middle of the data's range.
double defaultThresh(Depth depth, const Range& data);

/// The depth's highest value, or 1 on floats.
double defaultMaxval(Depth depth);

/// Floored on integer depths, as it is compared.
double effectiveThresh(Depth depth, double thresh);

/// Thresh and maxval in an image's sample type.
template <class T>
struct SampleParams {
    T thresh;
    T maxval;
    /// Thresh lies below the lowest value of an integer T, so every sample is above it.
    bool allAbove = false;

    explicit SampleParams(const ThresholdParams& params)
        : thresh(saturate<T>(std::is_integral_v<T> ? std::floor(params.thresh) : params.thresh)),
          maxval(saturate<T>(params.maxval)) {
        // TRUNC writes thresh, and the saturated value already gives it the right result.
        if (params.thresh >= std::numeric_limits<T>::lowest() || params.type == ThresholdType::Trunc)
            return;
        if constexpr (std::is_integral_v<T>)
            allAbove = true;
        else
            thresh = -std::numeric_limits<T>::infinity();
    }

    bool isAbove(T sample) const {
        // Without a branch, loops over this vectorise.
        return (static_cast<int>(allAbove) | static_cast<int>(sample > thresh)) != 0;
    }
};

} // namespace umatscope
