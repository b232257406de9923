#include "gui/core/Format.h"
#include "tests/bench/Sections.h"
#include "tests/support/OpenCv.h"

namespace umatscope::test {
namespace {

/// What OpenCV does for some options. It leaves a mask in `Mats::mask`.
struct Peer {
    struct Mats {
        cv::Mat source;
        double thresh = 0;
        cv::Mat prepared, mask, spare, labels, stats, centroids;

        void select(const cv::Mat& from) { cv::threshold(from, mask, thresh, 255, cv::THRESH_BINARY); }
        void choose(const cv::Mat& from, int method) { cv::threshold(from, mask, 0, 255, method); }
        void hat(int kind) {
            cv::morphologyEx(source, prepared, kind, cv::Mat::ones(51, 51, CV_8U));
            select(prepared);
        }
        void clean(int kind) {
            cv::morphologyEx(mask, spare, kind, cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5}));
            std::swap(mask, spare);
        }
        void count() {
            if (mask.depth() != CV_8U)
                mask.convertTo(spare, CV_8U);
            cv::connectedComponentsWithStats(mask.depth() != CV_8U ? spare : mask, labels, stats, centroids);
        }
    };

    QString options;
    /// The widest depth at which OpenCV has it.
    Depth widest = Depth::F32;
    std::function<void(Mats&)> run;
};

std::vector<Peer> peers() {
    using Mats = Peer::Mats;
    // clang-format off
    std::vector<Peer> all{
        {"--type binary", Depth::F32, [](Mats& it) { it.select(it.source); }},
        {"--thresh otsu", Depth::U16, [](Mats& it) { it.choose(it.source, cv::THRESH_OTSU); }},
        {"--thresh triangle", Depth::U8, [](Mats& it) { it.choose(it.source, cv::THRESH_TRIANGLE); }},
        {"--before blur:2", Depth::F32, [](Mats& it) { cv::GaussianBlur(it.source, it.prepared, {}, 2); it.select(it.prepared); }},
        {"--before tophat:51", Depth::F32, [](Mats& it) { it.hat(cv::MORPH_TOPHAT); }},
        {"--before blackhat:51", Depth::F32, [](Mats& it) { it.hat(cv::MORPH_BLACKHAT); }},
        {"--objects unused", Depth::F32, [](Mats& it) { it.select(it.source); it.count(); }},
        {"--before blur:2 --thresh otsu --after open:5 --objects unused", Depth::U16, [](Mats& it) {
             cv::GaussianBlur(it.source, it.prepared, {}, 2);
             it.choose(it.prepared, cv::THRESH_OTSU);
             it.clean(cv::MORPH_OPEN);
             it.count();
         }}};
    for (const int size : {3, 5})
        all.push_back({QString("--before median:%1").arg(size), Depth::F32, [size](Mats& it) { cv::medianBlur(it.source, it.prepared, size); it.select(it.prepared); }});
    for (const auto& step : {std::pair{"erode", cv::MORPH_ERODE}, {"dilate", cv::MORPH_DILATE}, {"open", cv::MORPH_OPEN}, {"close", cv::MORPH_CLOSE}})
        all.push_back({QString("--after %1:5").arg(step.first), Depth::F32, [step](Mats& it) { it.select(it.source); it.clean(step.second); }});
    for (const auto& method : {std::pair{"mean", cv::ADAPTIVE_THRESH_MEAN_C}, {"gaussian", cv::ADAPTIVE_THRESH_GAUSSIAN_C}})
        all.push_back({QString("--local %1 --window 31").arg(method.first), Depth::U8, [method](Mats& it) { cv::adaptiveThreshold(it.source, it.mask, 255, method.second, cv::THRESH_BINARY, 31, 0); }});
    // clang-format on
    return all;
}

} // namespace

void benchPeers(Rig& rig) {
    const Figures table("Each step and method that OpenCV has, from the host's pixels to the mask or the count",
                        {"Image", "Options", "Ours", "`cv::Mat`", "Times as fast", "Pixels unlike OpenCV's"});
    Engine engine(rig.scratch.storage());
    for (const Depth depth : {Depth::U8, Depth::U16, Depth::F32}) {
        const Source source(blobs({4096, 4096, 1, depth}));
        for (const Peer& peer : peers()) {
            if (sampleBytes(depth) > sampleBytes(peer.widest) ||
                !isWanted(shapeText(source.image.shape()) + ' ' + peer.options))
                continue;
            Peer::Mats mats{toMat(source.image), std::floor(cv::mean(toMat(source.image))[0])};
            const QString thresh = peer.options.contains("--thresh") || peer.options.contains("--local")
                                       ? ""
                                       : QString(" --thresh %1").arg(mats.thresh);
            const Request request{.source = source,
                                  .chain = recipeOf(peer.options + thresh + " --maxval 255").chain,
                                  .keepsOnlyResult = true};
            const auto ours = [&] {
                engine.evaluator.forgetSource();
                const Evaluation made = engine.evaluator.evaluate(request);
                return made.objects() ? Image() : made.download();
            };
            const std::vector ms = race({ours, [&] { peer.run(mats); }});
            Figures::row(
                {shapeText(source.image.shape()), '`' + peer.options + '`', timeText(ms[0]), timeText(ms[1]),
                 ratioText(ms[1] / ms[0]),
                 QString::number(countDifferences(engine.evaluator.evaluate(request).download(), fromMat(mats.mask)))});
        }
    }
}

} // namespace umatscope::test
