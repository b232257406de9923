#include "engine/base/Statistics.h"
#include "engine/base/Text.h"
#include "engine/check/Dice.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"
#include "tests/bench/Measure.h"
#include "tests/bench/Sections.h"
#include "tests/support/Cli.h"
#include "tests/support/OpenCv.h"
#include "tests/support/TiffMaker.h"
#include <QDir>
#include <QProcess>

namespace umatscope::test {

namespace {

/// Smooth blobs with noise, as a micrograph has them.
cv::Mat blobsMat(int width, int height, int channels) {
    cv::Mat image;
    cv::resize(toMat(randomImage({width / 32, height / 32, channels})), image, {width, height}, 0, 0, cv::INTER_CUBIC);
    cv::addWeighted(image, 0.92, toMat(randomImage({width, height, channels}, 7)), 0.08, 0, image);
    return image;
}

double timeOurs(const Rig& rig, const QStringList& arguments) {
    const Stopwatch stopwatch;
    if (const Finished run = runUmatscope(QStringList{"run", "--cache-dir", rig.scratch.path("cache")} + arguments);
        run.status != 0)
        throw Error(run.err.toStdString());
    return stopwatch.ms();
}

/// `files` are inputs and outputs in turn.
double timeOpenCv(const QStringList& files) {
    return runWithCv2(R"(
start = time.perf_counter()
for source, result in zip(sys.argv[1::2], sys.argv[2::2]):
    image = cv2.imread(source, cv2.IMREAD_ANYCOLOR)
    if image.ndim == 3:
        image = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    cv2.imwrite(result, cv2.threshold(image, 100, 255, cv2.THRESH_BINARY)[1])
print(1000 * (time.perf_counter() - start)))",
                      files)
        .toDouble();
}

void saveWithOpenCv(const Rig& rig, const cv::Mat& image, const QString& path) {
    runWithCv2("cv2.imwrite(sys.argv[2], cv2.imread(sys.argv[1], cv2.IMREAD_UNCHANGED))",
               {rig.scratch.save("plain.pnm", fromMat(image)), path});
}

/// The two take turns. Both must have written the same pixels.
void compare(const QString& title, int rounds, const std::function<double()>& ours,
             const std::function<double()>& theirs, const QString& ourFile, const QString& theirFile) {
    std::array<std::vector<double>, 2> times;
    ours();
    for (int turn = 0; turn < 2 * rounds; ++turn)
        times.at(turn % 2).push_back((turn % 2 == 0 ? ours : theirs)());
    requireSame(readImage(ourFile).image, readImage(theirFile).image, title.toStdString());
    Figures::row(
        {title, timeText(median(times[0])), timeText(median(times[1])), ratioText(median(times[1]) / median(times[0])),
         ratioText(static_cast<double>(QFileInfo(ourFile).size()) / static_cast<double>(QFileInfo(theirFile).size()))});
}

void saveTiled(const cv::Mat& image, const QString& path) {
    constexpr int side = 256;
    const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(qPrintable(path), "w"), TIFFClose);
    for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, image.cols},
                                     {TIFFTAG_IMAGELENGTH, image.rows},
                                     {TIFFTAG_BITSPERSAMPLE, 8},
                                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                     {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
                                     {TIFFTAG_TILEWIDTH, side},
                                     {TIFFTAG_TILELENGTH, side}})
        TIFFSetField(tiff.get(), tag, value);
    for (int y = 0; y < image.rows; y += side) {
        for (int x = 0; x < image.cols; x += side)
            TIFFWriteTile(tiff.get(), image({x, y, side, side}).clone().data, x, y, 0, 0);
    }
}

QString saveStack(const Rig& rig, int pages, int side) {
    const QString path = rig.scratch.path(QString("stack-%1.tif").arg(pages));
    writeTestTiff(path, QList<TiffPage>(pages, {.width = side, .height = side, .stored = [](int x, int y, int) {
                                                    return (x ^ y) % 256;
                                                }}));
    return path;
}

/// The time and the peak of resident memory, which is sampled from the system's own record of it.
std::pair<double, double> runAllPages(const Rig& rig, const QString& path) {
    const Stopwatch stopwatch;
    const double peak = peakMemoryOf({"run", path, "--page", "all", "--thresh", "otsu", "--cache-dir",
                                      rig.scratch.path("cache"), "-o", rig.scratch.path("all.tif")});
    return {stopwatch.ms(), peak};
}

} // namespace

void benchFiles(Rig& rig) {
    const Figures table("From file to file: our whole process, and the calls of OpenCV " +
                            runWithCv2("print(cv2.__version__)", {}) + " in a running one",
                        {"Case", "Ours", "OpenCV", "Times as fast", "Our file's size over theirs"});
    const auto at = [&](const QString& name) { return rig.scratch.path(name); };
    const cv::Mat large = blobsMat(8192, 8192, 1);
    saveTiled(large, at("large.tif"));
    saveWithOpenCv(rig, large, at("large.png"));
    for (const QString format : {"tif", "png"}) {
        const QString input = at("large." + format);
        compare(
            format == "tif" ? "8192² tiled Deflate TIFF to TIFF" : "8192² PNG to PNG", 3,
            [&] {
                return timeOurs(rig, {input, "--json", "-o", at("ours." + format)});
            },
            [&] {
                return timeOpenCv({input, at("theirs." + format)});
            },
            at("ours." + format), at("theirs." + format));
    }

    if (!isWanted("JPEG"))
        return;
    constexpr int photos = 100;
    QDir(at({})).mkdir("photos");
    saveWithOpenCv(rig, blobsMat(4000, 3000, 3), at("photos/0.jpg"));
    for (int i = 1; i < photos; ++i)
        QFile::copy(at("photos/0.jpg"), at(QString("photos/%1.jpg").arg(i)));
    compare(
        "100 JPEGs of 12 megapixels to PNG", 1,
        [&] {
            return timeOurs(rig, {at("photos"), "-o", at("results")});
        },
        [&] {
            QStringList files;
            for (int i = 0; i < photos; ++i)
                files << at(QString("photos/%1.jpg").arg(i)) << at(QString("%1.png").arg(i));
            return timeOpenCv(files);
        },
        at("results/99.png"), at("99.png"));
}

void benchStacks(Rig& rig) {
    const Figures stepping("Reading one of the last pages of an open stack of 32² pages",
                           {"Pages", "Opening", "A step"});
    for (const int pages : {200, 20'000}) {
        ImageSource source = openImage(toPath(saveStack(rig, pages, 32)));
        const Stopwatch opening;
        source.read();
        const double openingMs = opening.ms();
        int turn = 0;
        Figures::row({QString::number(pages), timeText(openingMs),
                      timeText(race({[&] { source.read(pages - turn++ % 100); }}).front())});
    }
    const Figures whole("Otsu on every 256² page, into one TIFF", {"Pages", "Whole process", "Peak memory"});
    for (const int pages : {200, 2000}) {
        const QString path = saveStack(rig, pages, 256);
        runAllPages(rig, path);
        const auto [ms, bytes] = runAllPages(rig, path);
        Figures::row({QString::number(pages), timeText(ms), qs(byteText(static_cast<std::uint64_t>(bytes)))});
    }
}

} // namespace umatscope::test
