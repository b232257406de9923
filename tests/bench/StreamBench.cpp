#include "engine/base/FileReader.h"
#include "engine/base/Parallel.h"
#include "engine/base/Stopwatch.h"
#include "engine/batch/Batch.h"
#include "engine/files/video/Video.h"
#include "engine/files/video/VideoStream.h"
#include "engine/files/video/VideoWriter.h"
#include "gui/cli/Console.h"
#include "tests/bench/Measure.h"
#include "tests/bench/Sections.h"
#include "tests/support/OpenCv.h"

namespace umatscope::test {
namespace {

constexpr const char* streamChain = "--before blur:2 --thresh otsu --after open:5 --objects unused";
/// The first frames compile and allocate, and are left out of every rate.
constexpr int warmUpFrames = 20;

/// Frames of the moving sample at another size.
Image frameOfSample(int page, cv::Size size) {
    static ImageSource sample = openImage(movingSample);
    cv::Mat frame;
    // Most of its noise would make a file with ten times a camera's bits.
    cv::GaussianBlur(toMat(sample.read(page).image), frame, {}, 1.5);
    cv::resize(frame, frame, size, 0, 0, cv::INTER_CUBIC);
    return fromMat(frame);
}

/// A few frames in ordinary memory, over and over.
struct FramesInMemory final : Footage {
    inline static std::vector<Image> frames;
    inline static int length = 0;

    Decoded read(int page, const FrameWish& wish, const std::stop_token& /*stop*/) override {
        if (page > length)
            return {};
        const Image& frame = frames[page % frames.size()];
        Decoded decoded{wish.blank(frame.shape())};
        inBands(frame.height(), 2 * frame.step(), [&](int first, int end) {
            std::memcpy(decoded.image.rowData(first), frame.rowData(first), (end - first) * frame.step());
        });
        decoded.placeInTime(page, length, page, 1);
        return decoded;
    }
};

/// Keeps each frame's count, and the time from the end of the warm-up.
struct RateListener final : BatchListener {
    std::vector<std::size_t> counts;
    Stopwatch stopwatch;
    double ms = 0;
    Timings last;

    double rate() const { return 1000.0 * static_cast<double>(counts.size() - warmUpFrames) / ms; }

    std::string describe(const RunRow& row) override {
        counts.push_back(row.report.objects().value());
        stopwatch = counts.size() == warmUpFrames ? Stopwatch() : stopwatch;
        ms = stopwatch.ms();
        last = Timings::byKind(row.report.trace);
        return {};
    }
    void fail(const Path& /*input*/, const Error& error) override { throw Error(error.what()); }
    bool wantsShares() const override { return false; }
    void reach(const Place& /*place*/) override {}
    void hearKernels(const Report& /*report*/) override {}
    void tell(const std::string& /*description*/, const std::vector<std::string>& /*notices*/) override {}
    void tellRace(const RunRow& /*row*/, const std::vector<Lap>& /*laps*/) override {}
    void notice(const std::string& /*text*/) override {}
};

RateListener runStream(const Rig& rig, const Path& input, ImageOpener open) {
    RateListener listener;
    runBatch({.open = open, .images = {input}, .recipe = recipeOf(streamChain), .allPages = true},
             rig.scratch.storage(), listener);
    return listener;
}

QString profileOf(const Timings& ms) {
    return QString("upload %1, look-ups %2, launches %3, kernels %4, in all %5")
        .arg(timeText(ms.upload), timeText(ms.build), timeText(ms.launch), timeText(ms.kernel), timeText(ms.total));
}

std::size_t countWithOpenCv(const Image& frame) {
    static cv::Mat work;
    static cv::Mat labels;
    cv::Mat stats;
    cv::Mat centroids;
    cv::GaussianBlur(toMat(frame), work, {}, 2);
    cv::threshold(work, work, 0, 255, cv::THRESH_OTSU);
    cv::morphologyEx(work, work, cv::MORPH_OPEN, cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5}));
    return cv::connectedComponentsWithStats(work, labels, stats, centroids) - 1;
}

void timeFromMemory(const Rig& rig, bool isGpu) {
    FramesInMemory::length = isGpu ? 2000 : 120;
    for (int page = 1; page <= 16; ++page)
        FramesInMemory::frames.push_back(frameOfSample(page, {3840, 2160}));
    const RateListener ours = runStream(
        rig, "memory", [](const Path& name) { return ImageSource(name.string(), std::make_unique<FramesInMemory>()); });
    std::size_t page = 0;
    const double theirMs = race({[&] {
                               const std::size_t count =
                                   countWithOpenCv(FramesInMemory::frames[++page % FramesInMemory::frames.size()]);
                               if (count != ours.counts.at((page - 1) % FramesInMemory::frames.size()))
                                   throw Error("a frame's count is wrong");
                           }}).front();
    FramesInMemory::frames.clear();
    Figures::row(
        {"Grey 4K frames in memory", ratioText(ours.rate()), ratioText(1000 / theirMs), "", profileOf(ours.last)});
}

double decoderRate(const QString& path) {
    FileReader bytes(path.toStdString());
    VideoStream video(bytes);
    int frames = 0;
    Stopwatch stopwatch;
    while (video.nextFrame())
        stopwatch = ++frames == warmUpFrames ? Stopwatch() : stopwatch;
    return 1000.0 * (frames - warmUpFrames) / stopwatch.ms();
}

void timeFromFile(const Rig& rig, cv::Size size, int frames) {
    const QString path = rig.scratch.path("stream.mp4");
    saveAtomically(path.toStdString(), [&](std::ostream& stream) {
        VideoWriter writer(stream, "mp4", 0.04);
        for (int frame = 0; frame < frames; ++frame)
            writer.add(frameOfSample(frame % 300 + 1, size), frame * 0.04);
        writer.finish();
    });
    std::array<std::vector<double>, 3> rates;
    RateListener ours;
    for (int turn = 0; turn < 3; ++turn) {
        ours = runStream(rig, path.toStdString(), openImage);
        const QStringList theirs = runWithCv2(R"(
capture = cv2.VideoCapture(sys.argv[1])
disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
counts = []
while (frame := capture.read()[1]) is not None and len(counts) < 120:
    image = cv2.GaussianBlur(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), (0, 0), 2)
    mask = cv2.morphologyEx(cv2.threshold(image, 0, 255, cv2.THRESH_OTSU)[1], cv2.MORPH_OPEN, disc)
    counts.append(cv2.connectedComponentsWithStats(mask)[0] - 1)
    start = time.perf_counter() if len(counts) <= 20 else start
print((len(counts) - 20) / (time.perf_counter() - start), sum(counts)))",
                                              {path})
                                       .split(' ');
        if (theirs[1].toULong() != std::accumulate(ours.counts.begin(), ours.counts.begin() + 120, std::size_t{0}))
            throw Error("the video's counts differ from OpenCV's");
        rates[0].push_back(ours.rate());
        rates[1].push_back(theirs[0].toDouble());
        rates[2].push_back(decoderRate(path));
    }
    Figures::row({QString("An MP4, %1 x %2, %3 Mbit/s")
                      .arg(size.width)
                      .arg(size.height)
                      .arg(QFileInfo(path).size() / 5000 / frames),
                  ratioText(median(rates[0])), ratioText(median(rates[1])), ratioText(median(rates[2])),
                  profileOf(ours.last)});
}

void timeHostToHost(const Rig& rig) {
    const Figures table("6000 x 4000 u8, thresholded from host to host",
                        {"From pinned memory", "From ordinary memory", "`cv::UMat`", "`cv::Mat`"});
    Engine engine(rig.scratch.storage());
    const Request ordinary{randomImage({6000, 4000}), Chain()};
    const Image expected = engine.evaluator.evaluate(ordinary).download();
    Request pinned{engine.evaluator.blankForUpload(expected.shape()), Chain()};
    copyPixels(ordinary.source.image, pinned.source.image);
    const auto ours = [&](const Request& request) {
        engine.evaluator.forgetSource();
        return engine.evaluator.evaluate(request).download();
    };
    std::array<cv::UMat, 2> onDevice;
    cv::Mat theirs;
    const std::vector ms =
        race({[&] { ours(pinned); }, [&] { ours(ordinary); },
              [&] {
                  toMat(ordinary.source.image).copyTo(onDevice[0]);
                  cv::threshold(onDevice[0], onDevice[1], 127, 255, cv::THRESH_BINARY);
                  onDevice[1].copyTo(theirs);
              },
              [&] { cv::threshold(toMat(ordinary.source.image), theirs, 127, 255, cv::THRESH_BINARY); }});
    requireSame(ours(pinned), expected, "the pinned upload");
    Figures::row({timeText(ms[0]), timeText(ms[1]), timeText(ms[2]), timeText(ms[3])});
}

} // namespace

void benchStreams(Rig& rig) {
    timeHostToHost(rig);
    const bool isGpu = rig.device.info().kind == DeviceKind::Gpu;
    const Figures table("Frames a second through blur 2, Otsu, open 5 and counting",
                        {"Source", "Ours", "An OpenCV loop", "The decoder alone", "Our last frame"});
    timeFromMemory(rig, isGpu);
    timeFromFile(rig, isGpu ? cv::Size(3840, 2160) : cv::Size(1920, 1080), isGpu ? 600 : 150);
}

} // namespace umatscope::test
