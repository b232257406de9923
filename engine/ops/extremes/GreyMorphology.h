#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

/// With the numbers that cv::morphologyEx has for them.
enum class GreyMorphology : std::uint8_t { Erode, Dilate, Open, Close, Gradient, TopHat, BlackHat };

/// The pixels around an anchor over which an extreme is taken.
struct Element {
    /// With the anchor at 0, 0.
    Rect box;
    /// A row and a column from the anchor for each pixel, in reading order. It is empty where they fill the box.
    NumberList taps;
    /// How often each erosion or dilation is made.
    int iterations = 1;
};

/// cv::morphologyEx, where what lies beyond the border changes nothing. An element with taps needs integers.
void deviceMorphology(const DeviceCall& call, GreyMorphology kind, const Element& element);

/// The same as a step, which has no host version.
Step greyMorphologyStep(GreyMorphology kind, const Element& element);

} // namespace umatscope
