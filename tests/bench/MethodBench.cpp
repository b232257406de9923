#include "engine/ops/automatic/AutoThresh.h"
#include "engine/ops/histogram/DeviceHistogram.h"
#include "engine/ops/local/DeviceLocal.h"
#include "engine/ops/local/HostLocal.h"
#include "engine/ops/threshold/DeviceThreshold.h"
#include "tests/bench/Sections.h"
#include "tests/support/OpenCv.h"

#include <opencv2/core/ocl.hpp>

namespace umatscope::test {
namespace {

constexpr Shape benchShape{8192, 8192};

/// A u8 histogram, which is all that a method needs of such samples.
class Counted final : public Samples {
public:
    explicit Counted(Histogram histogram) : m_histogram(std::move(histogram)) {}
    const Histogram& histogram() override { return m_histogram; }
    SplitSums splitAt(double /*value*/) override { throw std::logic_error("u8 is not binned"); }

private:
    Histogram m_histogram;
};

/// Random data, and data in which all but one sample in 256 have the same value.
QList<std::pair<QString, Image>> benchImages() {
    Image flat = randomImage(benchShape);
    for (std::uint8_t& sample : std::span(flat.row<std::uint8_t>(0).data(), benchShape.samples()))
        sample = sample == 0 ? 200 : 10;
    return {{"random", randomImage(benchShape)}, {"nearly flat", flat}};
}

/// The host version is too slow for the whole image. It checks a corner, short of where its crop adds a border.
void requireRightCorner(const Image& image, const LocalParams& local, const Image& result) {
    const int side = 400;
    const Rect corner{benchShape.width - side, benchShape.height - side, side, side};
    const Rect inner{local.window, local.window, side - local.window, side - local.window};
    Image found = hostLocalThreshold(image.view(corner), {}, local);
    Image foundInner = found.view(inner);
    copyPixels(result.view(corner).view(inner), foundInner);
    if (countLocalDifferences(image.view(corner), {}, local, found) > 0)
        throw std::runtime_error("a local result is wrong");
}

} // namespace

void benchOtsu(Rig& rig) {
    const Figures table("Histogram, Otsu and threshold together, 8192² u8",
                        {"Data", "Ours", "Our histogram alone", "`cv::threshold` on a `UMat`", "OpenCV / ours"});
    for (const auto& [title, image] : benchImages()) {
        const UMat src = rig.upload(image);
        UMat dst(rig.device);
        DeviceHistogram counter;
        cv::UMat theirSrc;
        cv::UMat theirDst;
        toMat(image).copyTo(theirSrc);
        const auto ms =
            race({[&] {
                      Counted counted(counter.count(rig.cache, src));
                      const double thresh = chooseThresh(*findAutoMethod("otsu"), counted).value;
                      threshold(rig.cache, src, dst, {.thresh = thresh}, defaultLaunch(rig.device.info(), Depth::U8));
                  },
                  [&] { counter.count(rig.cache, src); },
                  [&] {
                      cv::threshold(theirSrc, theirDst, 0, 255, cv::THRESH_OTSU);
                      cv::ocl::finish();
                  }});
        requireSame(dst.download(), fromMat(theirDst.getMat(cv::ACCESS_READ)), "Otsu");
        Figures::row({title, timeText(ms[0]), timeText(ms[1]), timeText(ms[2]), ratioText(ms[2] / ms[0])});
    }
}

void benchLocal(Rig& rig) {
    const Figures table("Local thresholds, 8192² u8",
                        {"Data", "Mean 31", "`cv::adaptiveThreshold`", "OpenCV / ours", "Mean 15", "Mean 151",
                         "151 / 15", "Sauvola 15", "Sauvola 151", "151 / 15", "Gaussian 31"});
    using enum LocalMethod;
    const std::vector<LocalParams> cases{{Mean, 31, 2}, {Mean, 15, 2},  {Mean, 151, 2},
                                         {Sauvola, 15}, {Sauvola, 151}, {Gaussian, 31, 2}};
    for (const auto& [title, image] : benchImages()) {
        const UMat src = rig.upload(image);
        std::vector<UMat> results(cases.size(), UMat(rig.device));
        DeviceLocal local;
        cv::UMat theirSrc;
        cv::UMat theirDst;
        toMat(image).copyTo(theirSrc);
        std::vector<std::function<void()>> contenders;
        contenders.reserve(cases.size() + 1);
        for (std::size_t i = 0; i < cases.size(); ++i)
            contenders.emplace_back([&, i] { local.threshold(rig.cache, src, results[i], {}, cases[i]); });
        contenders.emplace_back([&] {
            cv::adaptiveThreshold(theirSrc, theirDst, 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY, 31, 2);
            cv::ocl::finish();
        });
        const std::vector<double> ms = race(contenders);
        requireSame(results[0].download(), fromMat(theirDst.getMat(cv::ACCESS_READ)), "the local mean");
        for (std::size_t i = 1; i < cases.size(); ++i)
            requireRightCorner(image, cases[i], results[i].download());
        Figures::row({title, timeText(ms[0]), timeText(ms[6]), ratioText(ms[6] / ms[0]), timeText(ms[1]),
                      timeText(ms[2]), ratioText(ms[2] / ms[1]), timeText(ms[3]), timeText(ms[4]),
                      ratioText(ms[4] / ms[3]), timeText(ms[5])});
    }
}

} // namespace umatscope::test
