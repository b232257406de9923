#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

/// cv::GaussianBlur with no size given and its default border, which reflects without repeating the edge.
Operation blurOperation();

/// The Gaussian over an odd window, in any scale. A sigma of 0 follows the window, as in OpenCV.
std::vector<double> gaussianTaps(int window, double sigma);

/// The odd side of the window that OpenCV takes for a sigma where it is given none.
int blurWindow(double sigma, Depth depth);

/// From the centre outwards. With their mirror image they add up to 1.
/// The library sets two values that are no parameters of the step: "size" is the window's side, and with "replicates" a
/// device repeats the image's edge.
std::vector<double> blurWeights(const Values& values, Depth depth);

/// Floats hold every sum of the narrower depths closely enough.
inline bool blursInDoubles(Depth depth) {
    return depth == Depth::S32 || depth == Depth::F64;
}

Image hostBlur(const Image& src, const Values& values, const std::stop_token& stop);
void deviceBlur(const DeviceCall& call);

} // namespace umatscope
