#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

/// cv::GaussianBlur with no size given and its default border, which reflects without repeating the edge.
Operation blurOperation();

/// From the centre outwards. With their mirror image they add up to 1.
std::vector<double> blurWeights(double sigma, Depth depth);

/// Floats hold every sum of the narrower depths closely enough.
inline bool blursInDoubles(Depth depth) {
    return depth == Depth::S32 || depth == Depth::F64;
}

Image hostBlur(const Image& src, const Values& values, const std::stop_token& stop);
void deviceBlur(const DeviceCall& call);

} // namespace umatscope
