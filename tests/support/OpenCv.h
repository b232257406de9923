#pragma once

#include "engine/ocl/DeviceInfo.h"
#include "engine/ops/threshold/ThresholdParams.h"

#include <opencv2/imgproc.hpp>

namespace umatscope::test {

/// Makes cv::UMat use this device, or throws. OpenCV would fall back to the CPU without a word.
void pointOpenCvAt(const DeviceInfo& device);

/// Shares the image's pixels.
cv::Mat toMat(Image image);

/// Copies the pixels.
Image fromMat(const cv::Mat& mat);

/// cv::threshold on a cv::Mat. s8 and s32, which it lacks, go through a wider depth that holds them exactly.
Image openCvThreshold(const Image& src, const ThresholdParams& params);

} // namespace umatscope::test
