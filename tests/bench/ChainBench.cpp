#include "engine/ops/call/DeviceCall.h"
#include "engine/ops/histogram/DeviceHistogram.h"
#include "gui/cli/Console.h"
#include "gui/core/Format.h"
#include "tests/bench/Measure.h"
#include "tests/bench/Sections.h"
#include "tests/bench/WindowProbe.h"
#include "tests/support/OpenCv.h"

#include <QToolButton>

namespace umatscope::test {

namespace {

/// This is cv::DIST_L2, which OpenCV 5 has moved out of imgproc.
constexpr int euclidean = 2;

std::function<void()> deviceCopy(Rig& rig, const UMat& src, const UMat& dst) {
    return [&] {
        rig.device.queue().enqueueCopyBuffer(src.buffer(), dst.buffer(), 0, 0, src.shape().bytes());
        rig.device.queue().finish();
    };
}

/// Runs one step from samples to samples.
struct StepRunner {
    StepRunner(Rig& on, Step toRun, const UMat& samples)
        : rig(on), step(std::move(toRun)), src(std::make_shared<UMat>(samples)) {}

    void run() {
        result.reset();
        Recording recording(rig.recorder, Purpose::Chain);
        Plane input(src, resources.poolFor(src->shape()));
        StepResult made;
        step.operation->onDevice(
            {{step, input, nullptr, {{.shape = src->shape(), .maskValue = 255}}}, resources, made});
        result = made.plane;
        result->unpack();
        trace = recording.finish();
    }

    Rig& rig;
    Step step;
    std::shared_ptr<UMat> src;
    DeviceResources resources{rig.device, rig.cache};
    std::shared_ptr<Plane> result;
    Trace trace;
};

cv::Mat disc() {
    return cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5});
}

/// Labels and measures, and gives the count.
std::size_t theirObjects(const cv::Mat& mask) {
    static cv::Mat labels;
    cv::Mat stats;
    cv::Mat centroids;
    return cv::connectedComponentsWithStats(mask, labels, stats, centroids) - 1;
}

/// Finding the markers is not timed, which favours OpenCV.
std::function<void()> theirSplit(const cv::Mat& mask) {
    cv::Mat distance;
    cv::Mat highest;
    cv::Mat markers;
    cv::Mat relief;
    cv::distanceTransform(mask, distance, euclidean, cv::DIST_MASK_PRECISE);
    cv::dilate(distance, highest, cv::Mat::ones(7, 7, CV_8U));
    markers.setTo(cv::connectedComponents((distance == highest) & mask, markers), mask == 0);
    distance.convertTo(relief, CV_8U, -8, 255);
    cv::cvtColor(relief, relief, cv::COLOR_GRAY2BGR);
    return [=]() mutable {
        cv::distanceTransform(mask, distance, euclidean, cv::DIST_MASK_PRECISE);
        cv::watershed(relief, markers.clone());
    };
}

QString kernelTimes(const Trace& trace) {
    QStringList parts;
    for (const Event& event : trace.events) {
        if (const Launch* launch = event.launch())
            parts << qs(launch->kernel) + ' ' + timeText(launch->kernelMs);
    }
    return parts.join(", ");
}

constexpr const char* wholeChain = "--before blur:2 --thresh otsu --after open:5 --objects unused";

void timeChainDrag(Rig& rig, const QString& chain) {
    if (!isWanted("window"))
        return;
    const Figures table("A thresh move with that chain at 6000 x 4000, to the painted frame and the count",
                        {"View", "Median", "95th percentile"});
    const QString path = rig.scratch.save("blobs.pgm", blobs({6000, 4000}));
    for (const char* mode : {"Result", "Objects"}) {
        WindowDriver ui(rig.scratch, recipeOf(chain), fullHd);
        ui.open(path);
        ui.click(QString("Show ") + mode);
        const std::vector<double> times = dragThresh(ui, 100, Verify::No);
        if (!ui.card("Objects").startsWith(QString::number(theirObjects(toMat(ui.picture()))) + " found"))
            throw Error("the window's count is wrong");
        Figures::row({mode, timeText(percentile(times, 0.5)), timeText(percentile(times, 0.95))});
    }
}

} // namespace

void benchSteps(Rig& rig) {
    const Figures table("Steps, 8192² u8", {"Step", "Ours", "Copies", "`cv::Mat`", "OpenCV / ours"});
    const Image image = blobs({8192, 8192});
    const cv::Mat mat = toMat(image);
    const cv::Mat mask = mat > 100;
    const UMat src = rig.upload(image);
    const UMat maskSrc = rig.upload(fromMat(mask));
    UMat dst = rig.upload(image);
    cv::Mat theirs;
    QStringList profiles;
    const auto row = [&](const QString& title, const std::function<void()>& ours, const std::function<void()>& peer) {
        const std::vector ms = race({deviceCopy(rig, src, dst), ours, peer ? peer : [] {}});
        Figures::row({title, timeText(ms[1]), ratioText(ms[1] / ms[0]), peer ? timeText(ms[2]) : "",
                      peer ? ratioText(ms[2] / ms[1]) : ""});
    };
    const auto stepRow = [&](const QString& options, const std::function<void()>& peer) {
        if (!isWanted(options))
            return;
        const Chain chain = recipeOf(options).chain;
        const Step step = chain.list(Stage::Clean).empty() ? chain.row.front() : chain.row.back();
        const Values values = step.withDefaults({image.shape(), {0, 255}});
        StepRunner runner(rig, {step.operation, values}, step.operation->stage != Stage::Clean ? src : maskSrc);
        const auto ours = [&] { runner.run(); };
        ours();
        if (peer) {
            peer();
            requireSame(runner.result->download(), fromMat(theirs), options.toStdString());
        }
        row('`' + options + '`', ours, peer);
        profiles << options + ": " + kernelTimes(runner.trace);
    };
    stepRow("--before blur:2", [&] { cv::GaussianBlur(mat, theirs, {}, 2); });
    stepRow("--before median:3", [&] { cv::medianBlur(mat, theirs, 3); });
    stepRow("--before median:5", [&] { cv::medianBlur(mat, theirs, 5); });
    stepRow("--before tophat:51",
            [&] { cv::morphologyEx(mat, theirs, cv::MORPH_TOPHAT, cv::Mat::ones(51, 51, CV_8U)); });
    stepRow("--before tophat:301", nullptr);
    stepRow("--after open:5", [&] { cv::morphologyEx(mask, theirs, cv::MORPH_OPEN, disc()); });
    stepRow("--local mean --window 31",
            [&] { cv::adaptiveThreshold(mat, theirs, 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY, 31, 0); });
    stepRow("--local sauvola --window 15", nullptr);
    stepRow("--local gaussian --window 31", nullptr);
    DeviceHistogram counter;
    row(
        "Histogram", [&] { counter.count(rig.cache, src); }, nullptr);
    printLine("\nKernels by the device's clock:\n" + profiles.join('\n'));
}

void benchChain(Rig& rig) {
    const Figures table("Chains, 8192² u8", {"Job", "Objects", "Ours", "Copies", "`cv::Mat`", "OpenCV / ours"});
    const Source source(blobs({8192, 8192}));
    const UMat src = rig.upload(source.image);
    const UMat dst = rig.upload(source.image);
    Engine engine(rig.scratch.storage());
    Request request{source, recipeOf(wholeChain).chain};
    Report report;
    cv::Mat blurred;
    cv::Mat mask;
    cv::Mat opened;
    std::size_t theirCount = 0;
    const auto row = [&](const QString& title, const std::function<void()>& peer) {
        const std::vector ms =
            race({deviceCopy(rig, src, dst), [&] { report = engine.evaluator.evaluate(request).report(); }, peer});
        requireSame(engine.evaluator.evaluate(request).download(), fromMat(opened), "the chain");
        if (report.objects() != theirCount)
            throw Error("the count is wrong");
        Figures::row({title, QString::number(theirCount), timeText(ms[1]), ratioText(ms[1] / ms[0]), timeText(ms[2]),
                      ratioText(ms[2] / ms[1])});
    };
    request.timedStep = 0;
    row("Blur 2, Otsu, open 5, label and measure", [&] {
        cv::GaussianBlur(toMat(source.image), blurred, {}, 2);
        cv::threshold(blurred, mask, 0, 255, cv::THRESH_OTSU);
        cv::morphologyEx(mask, opened, cv::MORPH_OPEN, disc());
        theirCount = theirObjects(opened);
    });
    const Report whole = report;
    request.timedStep.reset();
    row("Label and measure", [&] { theirCount = theirObjects(opened); });
    printLine("\nKernels by the device's clock: " + kernelTimes(whole.trace) + '.');
    timeChainDrag(rig, wholeChain);
}

void benchSplit(Rig& rig) {
    const Figures table("Split, 8192² u8", {"Mask", "Objects before", "After", "Ours",
                                            "`cv::distanceTransform` and `cv::watershed`", "OpenCV / ours"});
    constexpr int side = 8192;
    Engine engine(rig.scratch.storage());
    const Chain splitting = recipeOf("--after split").chain;
    const Values values = splitting.row.back().withDefaults({});
    cv::Mat round = cv::Mat::zeros(side, side, CV_8U);
    cv::circle(round, {side / 2, side / 2}, side / 2 - 9, 255, cv::FILLED);
    const Image opened =
        fromMat(toMat(engine.evaluator.evaluate({blobs({side, side}), recipeOf(wholeChain).chain}).download()).clone());
    QStringList profiles;
    for (const auto& [title, mask] : {std::pair{"blobs", opened},
                                      {"one disc", fromMat(round)},
                                      {"spiral", hardMask("spiral", side)},
                                      {"full", hardMask("full", side)}}) {
        if (!isWanted(title))
            continue;
        const UMat src = rig.upload(mask);
        StepRunner runner(rig, {splitting.row.back().operation, values}, src);
        const auto ours = [&] { runner.run(); };
        const bool hasPeer = mask.isSame(opened);
        const std::vector ms = race({ours, hasPeer ? theirSplit(toMat(mask)) : [] {}});
        if (hasPeer)
            requireSame(runner.result->download(),
                        splitting.row.back().operation->onHost({.src = mask, .values = values, .maskValue = 255}),
                        "split");
        Figures::row({title, QString::number(theirObjects(toMat(mask))),
                      QString::number(theirObjects(toMat(runner.result->download()))), timeText(ms[0]),
                      hasPeer ? timeText(ms[1]) : "", hasPeer ? ratioText(ms[1] / ms[0]) : ""});
        profiles << title + QString(": ") + kernelTimes(runner.trace);
    }
    printLine("\nKernels by the device's clock:\n" + profiles.join('\n'));
    timeChainDrag(rig, "--before blur:2 --thresh otsu --after open:5 --after split --objects unused");
}

void benchLabelling(Rig& rig) {
    const Figures table("Labelling and measuring hard masks, 4-connected",
                        {"Mask", "1 megapixel", "16 megapixels", "Ratio"});
    Engine engine(rig.scratch.storage());
    const Chain chain = recipeOf("--objects unused --connectivity 4").chain;
    for (const char* pattern : {"spiral", "checkerboard", "full", "column", "empty"}) {
        std::vector<double> ms;
        for (const int side : {1024, 4096}) {
            const Request request{hardMask(pattern, side), chain};
            ms.push_back(race({[&] { engine.evaluator.evaluate(request); }}).front());
        }
        Figures::row({pattern, timeText(ms[0]), timeText(ms[1]), ratioText(ms[1] / ms[0])});
    }
    if (rig.device.info().kind != DeviceKind::Gpu)
        return;
    Image full({32768, 32768});
    toMat(full).setTo(255);
    const Object object = objectAt(*engine.evaluator.evaluate({full, chain}).objects(), 0);
    if (object.area != full.shape().pixels() || object.x != 16383.5 || object.y != 16383.5 || object.mean != 255)
        throw Error("the sums of a gigapixel are wrong");
    printLine("\nOne object of a gigapixel has the right area, centroid and mean.");
}

} // namespace umatscope::test
