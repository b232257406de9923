#pragma once

#include "engine/ops/threshold/ThresholdParams.h"

#include <vector>

namespace umatscope {

enum class LocalMethod : std::uint8_t { Mean, Gaussian, Niblack, Sauvola, Wolf, Nick, Phansalkar, Bernsen };

inline constexpr std::array allLocalMethods{LocalMethod::Mean,       LocalMethod::Gaussian, LocalMethod::Niblack,
                                            LocalMethod::Sauvola,    LocalMethod::Wolf,     LocalMethod::Nick,
                                            LocalMethod::Phansalkar, LocalMethod::Bernsen};

/// Up to here, a window's sum of squared u16 samples fits 64 bits.
inline constexpr int maxWindow = 65535;

std::string_view name(LocalMethod method);
std::optional<LocalMethod> parseLocalMethod(std::string_view text);

/// Whether it goes by the standard deviation and k.
bool usesSpread(LocalMethod method);
bool usesR(LocalMethod method);
/// Whether the image is mirrored beyond its border. Otherwise its edge is repeated.
bool reflects(LocalMethod method);
double usualK(LocalMethod method);

/// A threshold for each pixel, from the square around it.
struct LocalParams {
    LocalMethod method = LocalMethod::Mean;
    /// The square's side, which is odd.
    int window = 15;
    /// Subtracted from the mean.
    double offset = 0;
    double k = 0.2;
    /// Sauvola's R, or half of the data's range. Without it, the depth decides.
    std::optional<double> r;
    /// The least that Bernsen's window must span to have a threshold of its own.
    double contrast = 15;

    double spreadScale(Depth depth) const;

    /// The weights along one side of the window, which add up to 1 for Gaussian and to the window otherwise. Those that
    /// reach farther than across `length` pixels are added to nearer ones that meet the same pixel.
    std::vector<double> weights(int length) const;

    /// On integers it is rounded as cv::adaptiveThreshold does: up for BINARY and down for BINARY_INV.
    double effectiveOffset(Depth depth, ThresholdType type) const;

    bool operator==(const LocalParams&) const = default;
};

} // namespace umatscope
