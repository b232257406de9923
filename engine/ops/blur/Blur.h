#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

/// cv::GaussianBlur with no size given and its default border, which reflects without repeating the edge.
Operation blurOperation();

/// The Gaussian over an odd window, in any scale. A sigma of 0 follows the window, as in OpenCV.
std::vector<double> gaussianTaps(int window, double sigma);

/// From the centre outwards. With their mirror image they add up to 1. Beside "sigma", the values can have a "size"
/// that is no parameter. So is "replicates", with which a device repeats the edge.
std::vector<double> blurWeights(const Values& values, Depth depth);

/// Floats hold every sum of the narrower depths closely enough.
inline bool blursInDoubles(Depth depth) {
    return depth == Depth::S32 || depth == Depth::F64;
}

Image hostBlur(const Image& src, const Values& values, const std::stop_token& stop);
void deviceBlur(const DeviceCall& call);

} // namespace umatscope
