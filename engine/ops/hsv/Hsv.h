#pragma once

#include "engine/ops/Operation.h"

#include <array>

namespace umatscope {

/// cv::inRange on OpenCV's HSV of a u8 colour image.
Operation hsvOperation();

/// Hue from 0 to 179, and saturation and value from 0 to 255, rounded as cv::cvtColor rounds them.
std::array<int, 3> hsvOf(int red, int green, int blue);

} // namespace umatscope
