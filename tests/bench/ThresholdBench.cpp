#include "engine/ocl/Status.h"
#include "engine/ops/threshold/DeviceThreshold.h"
#include "engine/ops/threshold/HostThreshold.h"
#include "tests/bench/Sections.h"
#include "tests/support/OpenCv.h"

#include <opencv2/core/ocl.hpp>

namespace umatscope::test {
namespace {

/// Splits the random data in half, so that no branch is predictable.
ThresholdParams paramsFor(Depth depth) {
    return {.thresh = isFloat(depth) ? 0 : std::floor(limits(depth).highest / 2), .maxval = defaultMaxval(depth)};
}

void raceThreshold(Rig& rig, const Shape& shape) {
    const Image image = randomImage(shape);
    const ThresholdParams params = paramsFor(shape.depth);
    const UMat src = rig.upload(image);
    UMat dst(rig.device, shape);
    const UMat copy(rig.device, shape);
    const cv::Mat mat = toMat(image);
    cv::Mat matResult;
    cv::UMat umat;
    cv::UMat umatResult;
    mat.copyTo(umat);

    const auto ms = race({
        [&] {
            Recording recording(rig.recorder, Purpose::Chain);
            threshold(rig.cache, src, dst, params, defaultLaunch(rig.device.info(), shape.depth));
            recording.finish();
        },
        [&] {
            check(rig.device.queue().enqueueCopyBuffer(src.buffer(), copy.buffer(), 0, 0, shape.bytes()), "copy");
            rig.device.queue().finish();
        },
        [&] {
            cv::threshold(umat, umatResult, params.thresh, params.maxval, cv::THRESH_BINARY);
            cv::ocl::finish();
        },
        [&] { cv::threshold(mat, matResult, params.thresh, params.maxval, cv::THRESH_BINARY); },
    });
    const Image expected = hostThreshold(image, params);
    const Rect top{0, 0, shape.width, shape.height / 2};
    requireSame(dst.download(), expected, "UMatScope");
    requireSame(copy.view(top).download(), image.view(top), "the copy");
    requireSame(fromMat(umatResult.getMat(cv::ACCESS_READ)), expected, "cv::UMat");
    requireSame(fromMat(matResult), expected, "cv::Mat");
    Figures::row({shapeText(shape), timeText(ms[0]), timeText(ms[1]), timeText(ms[2]), timeText(ms[3]),
                  ratioText(ms[0] / ms[1]), ratioText(ms[2] / ms[0]), ratioText(ms[3] / ms[0])});
}

} // namespace

void benchThreshold(Rig& rig) {
    const Figures table(
        "Threshold, with the data on the device",
        {"Image", "Ours", "Device copy", "`cv::UMat`", "`cv::Mat`", "Ours / copy", "`UMat` / ours", "`Mat` / ours"});
    const bool isGpu = rig.device.info().kind == DeviceKind::Gpu;
    for (const Depth depth : {Depth::U8, Depth::U16, Depth::F32}) {
        for (const int side : {8192, 8191, 16384, 16383}) {
            if (isGpu || side <= 8192)
                raceThreshold(rig, {side, side, 1, depth});
        }
    }
}

void benchDownload(Rig& rig) {
    const Figures table("Threshold plus the result on the host", {"Image", "Ours", "OpenCV", "OpenCV / ours"});
    for (const Depth depth : {Depth::U8, Depth::U16, Depth::F32}) {
        const ThresholdParams params = paramsFor(depth);
        const Request request{randomImage({8192, 8192, 1, depth}), chainOf({{"thresh", params.thresh}})};
        Engine engine(rig.scratch.storage());
        Image ours;
        cv::UMat src;
        cv::UMat dst;
        cv::Mat theirs;
        toMat(request.source.image).copyTo(src);
        const auto ms = race({[&] { ours = engine.evaluator.evaluate(request).download(); },
                              [&] {
                                  cv::threshold(src, dst, params.thresh, params.maxval, cv::THRESH_BINARY);
                                  dst.copyTo(theirs);
                              }});
        const Image expected = hostThreshold(request.source.image, params);
        requireSame(ours, expected, "UMatScope");
        requireSame(fromMat(theirs), expected, "OpenCV");
        Figures::row(
            {shapeText(request.source.image.shape()), timeText(ms[0]), timeText(ms[1]), ratioText(ms[1] / ms[0])});
    }
}

} // namespace umatscope::test
