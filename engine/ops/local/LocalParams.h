#pragma once

#include "engine/ops/threshold/ThresholdParams.h"

#include <vector>

namespace umatscope {

enum class LocalMethod : std::uint8_t { Mean, Gaussian, Niblack, Sauvola };

inline constexpr std::array allLocalMethods{LocalMethod::Mean, LocalMethod::Gaussian, LocalMethod::Niblack,
                                            LocalMethod::Sauvola};

/// Up to here, a window's sum of squared u16 samples fits 64 bits.
inline constexpr int maxWindow = 65535;

std::string_view name(LocalMethod method);
std::optional<LocalMethod> parseLocalMethod(std::string_view text);

/// Niblack and Sauvola use the standard deviation, k and a reflected border.
/// Mean and Gaussian use the offset and a replicated border.
bool usesSpread(LocalMethod method);

/// A threshold for each pixel, from the square around it.
struct LocalParams {
    LocalMethod method = LocalMethod::Mean;
    /// The square's side, which is odd.
    int window = 15;
    /// Subtracted from the mean.
    double offset = 0;
    double k = 0.2;

    /// The weights along one side of the window, which add up to 1 for Gaussian and to the window otherwise. Those that
    /// reach farther than across `length` pixels are added to nearer ones that meet the same pixel.
    std::vector<double> weights(int length) const;

    /// On integers it is rounded as cv::adaptiveThreshold does: up for BINARY and down for BINARY_INV.
    double effectiveOffset(Depth depth, ThresholdType type) const;

    bool operator==(const LocalParams&) const = default;
};

/// Sauvola's R: half of an integer depth's range, or 1 on floats.
double spreadScale(Depth depth);

} // namespace umatscope
