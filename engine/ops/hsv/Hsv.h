#pragma once

#include "engine/ops/Operation.h"

#include <array>

namespace umatscope {

/// cv::inRange on OpenCV's HSV of a u8 colour image.
Operation hsvOperation();

/// Gives one of the three as an image, by the value `channel`. It is for their histograms, and is no part of a chain.
const Operation& hsvChannelOperation();

/// Hue from 0 to 179, and saturation and value from 0 to 255, rounded as cv::cvtColor rounds them.
std::array<int, 3> hsvOf(int red, int green, int blue);

/// Bounds for the parameter `hsv` that hold that colour and those that look like it.
NumberList boundsAround(const std::array<int, 3>& hsv);

} // namespace umatscope
