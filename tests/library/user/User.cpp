// Uses the C++ header on Mats and UMats, and compares with OpenCV. It takes the sample nuclei.png.
#include <umatscope/opencv.hpp>

#include <opencv2/imgcodecs.hpp>

#include <functional>
#include <iostream>

namespace {

void require(bool holds, const std::string& what) {
    if (!holds)
        throw std::logic_error(what);
}

bool isSame(cv::InputArray first, cv::InputArray second) {
    return first.sameSize(second) && first.type() == second.type() &&
           cv::norm(first.getMat(), second.getMat(), cv::NORM_INF) < 1e-4;
}

using Function = std::function<void(cv::InputArray, cv::OutputArray)>;

/// On whole images, in place, and from a region into a region, whose neighbours must stay.
template <class Matrix>
void compare(const std::string& name, const cv::Mat& image, const Function& ours, const Function& theirs) {
    cv::Mat expected;
    theirs(image, expected);
    Matrix source;
    Matrix result;
    image.copyTo(source);
    ours(source, result);
    require(isSame(result, expected), name);

    const cv::Rect region(3, 5, image.cols - 10, image.rows - 6);
    cv::Mat framed(image.size(), expected.type(), cv::Scalar(77));
    framed.copyTo(result);
    theirs(image(region), framed(region));
    ours(source(region), result(region));
    require(isSame(result, framed), name + " on a region");

    ours(source, source);
    require(isSame(source, expected), name + " in place");
}

#define COMPARE(image, function, ...)                                                                                  \
    compare<Matrix>(                                                                                                   \
        #function, image,                                                                                              \
        [&](cv::InputArray src, cv::OutputArray dst) { umatscope::function(src, dst, __VA_ARGS__); },                  \
        [&](cv::InputArray src, cv::OutputArray dst) { cv::function(src, dst, __VA_ARGS__); })

template <class Matrix>
void tryFunctions(const cv::Mat& grey) {
    const cv::Mat mask = grey > 60;
    const cv::Mat disc = cv::getStructuringElement(cv::MORPH_ELLIPSE, {7, 5});
    COMPARE(grey, threshold, 0, 255, cv::THRESH_OTSU);
    COMPARE(grey, adaptiveThreshold, 255, cv::ADAPTIVE_THRESH_GAUSSIAN_C, cv::THRESH_BINARY, 11, 2);
    COMPARE(grey, GaussianBlur, cv::Size(), 2, 0, cv::BORDER_DEFAULT | cv::BORDER_ISOLATED);
    COMPARE(grey, medianBlur, 15);
    COMPARE(grey, erode, disc);
    COMPARE(grey, dilate, cv::Mat(), cv::Point(-1, -1), 3, cv::BORDER_ISOLATED);
    COMPARE(grey, morphologyEx, cv::MORPH_TOPHAT, disc, cv::Point(1, 1), 1, cv::BORDER_ISOLATED);
    COMPARE(mask, connectedComponents, 8);
    COMPARE(mask, distanceTransform, cv::DIST_L2, cv::DIST_MASK_PRECISE);

    Matrix labels, stats, centroids;
    cv::Mat theirLabels, theirStats, theirCentroids;
    require(umatscope::connectedComponentsWithStats(mask, labels, stats, centroids) ==
                    cv::connectedComponentsWithStats(mask, theirLabels, theirStats, theirCentroids) &&
                isSame(labels, theirLabels) && isSame(stats, theirStats) && isSame(centroids, theirCentroids),
            "connectedComponentsWithStats");
}

template <class Matrix>
void tryChain(const cv::Mat& image) {
    const umatscope::Chain chain = umatscope::Chain::fromOptions("--before blur:1 --thresh otsu --after split");
    Matrix framed;
    cv::copyMakeBorder(image, framed, 1, 2, 3, 4, cv::BORDER_CONSTANT, 255);
    const umatscope::Result result = chain(framed(cv::Rect({3, 1}, image.size())));
    framed.setTo(0);
    Matrix mask;
    result.image(mask);
    require(result.count() == 75 && cv::sum(result.objects()["area"])[0] == cv::countNonZero(mask) &&
                isSame(result.labels() > 0, result.image() > 0) && result.thresh() > 0,
            "the chain");
    try {
        chain(Matrix());
        require(false, "an empty image must fail");
    } catch (const umatscope::Error& error) {
        require(error.what() == std::string("the image is empty"), error.what());
    }
}

} // namespace

int main(int /*count*/, char** words) {
    const cv::Mat image = cv::imread(words[1], cv::IMREAD_UNCHANGED);
    cv::Mat grey;
    cv::normalize(image, grey, 0, 255, cv::NORM_MINMAX, CV_8U);
    require(cv::ocl::useOpenCL(), "OpenCV has no OpenCL device");
    tryChain<cv::Mat>(image);
    tryChain<cv::UMat>(image);
    tryFunctions<cv::Mat>(grey);
    tryFunctions<cv::UMat>(grey);
    std::cout << "All is as in OpenCV.\n";
}
