#include "tests/support/OpenCv.h"

#include <QByteArray>
#include <opencv2/core/ocl.hpp>

namespace umatscope::test {
namespace {

constexpr std::array openCvDepths{CV_8U, CV_8S, CV_16U, CV_16S, CV_32S, CV_32F, CV_64F};

} // namespace

void pointOpenCvAt(const DeviceInfo& device) {
    qputenv("OPENCV_OPENCL_DEVICE", device.kind == DeviceKind::Gpu ? ":GPU:0" : ":CPU:0");
    if (!cv::ocl::useOpenCL() || cv::ocl::Device::getDefault().name() != device.name)
        throw std::runtime_error("OpenCV does not use " + device.name);
}

cv::Mat toMat(Image image) {
    const int depth = openCvDepths.at(static_cast<std::size_t>(image.depth()));
    return {image.height(), image.width(), CV_MAKETYPE(depth, image.channels()), image.rowData(0), image.step()};
}

Image fromMat(const cv::Mat& mat) {
    const Depth depth = allDepths.at(std::ranges::find(openCvDepths, mat.depth()) - openCvDepths.begin());
    Image image({mat.cols, mat.rows, mat.channels(), depth});
    mat.copyTo(toMat(image));
    return image;
}

Image openCvThreshold(const Image& src, const ThresholdParams& params) {
    const cv::Mat mat = toMat(src);
    cv::Mat result;
    if (src.depth() == Depth::S8 || src.depth() == Depth::S32) {
        mat.convertTo(result, CV_64F);
        cv::threshold(result, result, std::floor(params.thresh), params.maxval, static_cast<int>(params.type));
        result.convertTo(result, mat.depth());
    } else {
        cv::threshold(mat, result, params.thresh, params.maxval, static_cast<int>(params.type));
    }
    return fromMat(result);
}

} // namespace umatscope::test
