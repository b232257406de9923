#include "engine/base/Stopwatch.h"
#include "gui/cli/Console.h"
#include "gui/core/Format.h"
#include "gui/core/ProductProgram.h"
#include "tests/bench/Sections.h"
#include "tests/bench/WindowProbe.h"
#include "tests/support/Cli.h"
#include "tests/support/OpenCv.h"
#include "tests/support/OptionJobs.h"

#include <QSpinBox>
#include <QTest>
#include <tiffio.h>

namespace umatscope::test {
namespace {

/// The first pages also pay for compiles and for pinned memory, or were read while those took their time.
constexpr int warmingPages = 6;

struct Stack {
    Shape shape;
    bool hasManyObjects = true;
    int pages = 0;

    QString title() const { return shapeText(shape) + (hasManyObjects ? " many" : " few"); }
};

/// Uncompressed, with a strip for each page, as tifffile and ImageJ write a stack. Each page is the one before it,
/// moved down by a row.
QString save(const Scratch& scratch, const Stack& stack, int channels) {
    const Shape& shape = stack.shape;
    const cv::Mat grey =
        toMat(blobs({shape.width, shape.height + stack.pages, 1, shape.depth}, stack.hasManyObjects ? 4 : 60)).clone();
    cv::Mat all;
    cv::merge(std::vector(channels, grey), all);
    const QString path = scratch.path(QString("stack-%1.tif").arg(channels));
    const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(qPrintable(path), "w8"), TIFFClose);
    for (int page = 0; page < stack.pages; ++page) {
        for (const auto& [tag, value] :
             {std::pair{TIFFTAG_IMAGEWIDTH, shape.width},
              {TIFFTAG_IMAGELENGTH, shape.height},
              {TIFFTAG_ROWSPERSTRIP, shape.height},
              {TIFFTAG_SAMPLESPERPIXEL, channels},
              {TIFFTAG_BITSPERSAMPLE, 8 * static_cast<int>(sampleBytes(shape.depth))},
              {TIFFTAG_SAMPLEFORMAT, isFloat(shape.depth) ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT},
              {TIFFTAG_PHOTOMETRIC, channels == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK}})
            TIFFSetField(tiff.get(), tag, value);
        TIFFWriteRawStrip(tiff.get(), 0, all.ptr(page), static_cast<tmsize_t>(shape.bytes()) * channels);
        TIFFWriteDirectory(tiff.get());
    }
    return path;
}

struct RunTimes {
    double pageMs = 0;
    double processMs = 0;
};

/// The process announces each page as it starts on it, and our clock notes when those lines arrive.
RunTimes timeRun(const Scratch& scratch, const QString& path, const OptionJob& job) {
    QProcess process;
    process.setStandardOutputFile(scratch.path("rows.txt"));
    process.setReadChannel(QProcess::StandardError);
    const Stopwatch stopwatch;
    start(process, umatscopePath(),
          QStringList{"run", path, "--page", "all", "--cache-dir", scratch.path("cache")} + job.options,
          {QString(progressVariable) + "=1"});
    std::vector<double> startsMs;
    QByteArray others;
    while (process.canReadLine() || process.waitForReadyRead(-1)) {
        if (const QByteArray line = process.canReadLine() ? process.readLine() : ""; line.contains("progress"))
            startsMs.push_back(stopwatch.ms());
        else
            others += line;
    }
    process.waitForFinished(-1);
    if (process.exitCode() != 0 || std::ssize(startsMs) <= warmingPages + 1)
        throw Error(others.simplified().right(160).toStdString());
    return {(startsMs.back() - startsMs[warmingPages]) / static_cast<double>(startsMs.size() - 1 - warmingPages),
            stopwatch.ms()};
}

/// The median time from the key for the next page until its result is painted.
double timeWindow(const Scratch& scratch, const QString& path, const OptionJob& job) {
    constexpr int turns = 7;
    WindowDriver ui(scratch, recipeOf(job.options.join(' ')), fullHd);
    ui.open(path);
    std::vector<double> times;
    for (int turn = 0; turn < turns; ++turn) {
        const Stopwatch stopwatch;
        QTest::keyClick(&ui.find<QSpinBox>("Page"), Qt::Key_Up);
        waitUntil([&] { return ui.workbench().document().page == turn + 2 && ui.workbench().isSettled(); });
        QCoreApplication::processEvents();
        times.push_back(stopwatch.ms());
        if (ui.workbench().lacksResult())
            throw Error("the window has no result");
    }
    return median(times);
}

/// Adds each job's time over its baseline's to `ratios`.
void timeStack(const Scratch& scratch, const Stack& stack, std::multimap<double, QString>& ratios) {
    const Range range = finiteRange(blobs({256, 256, 1, stack.shape.depth}));
    std::map<int, QString> paths;
    std::map<QString, double> pageMs;
    for (const OptionJob& job : optionJobs(scratch, {{stack.shape, range}})) {
        if (!isWanted(stack.title() + ' ' + job.title))
            continue;
        const int channels = job.operation != nullptr && job.operation->needsColour() ? 3 : 1;
        QString& path = paths[channels];
        if (path.isEmpty())
            path = save(scratch, stack, channels);
        QStringList cells{stack.title(), '`' + job.title + '`'};
        try {
            const RunTimes run = timeRun(scratch, path, job);
            pageMs[job.title] = run.pageMs;
            const double ratio = pageMs.contains(job.baseline) ? run.pageMs / pageMs[job.baseline] : 0;
            ratios.emplace(ratio, cells.join(' ') + " over `" + job.baseline + '`');
            cells << timeText(run.pageMs) << (ratio > 0 ? ratioText(ratio) : "") << timeText(run.processMs)
                  << (job.suitsWindow && isWanted(stack.title() + ' ' + job.title, "UMATSCOPE_BENCH_WINDOW")
                          ? timeText(timeWindow(scratch, path, job))
                          : "");
        } catch (const Error& error) {
            cells << "failed: " + qs(error.what());
        }
        Figures::row(cells);
    }
}

} // namespace

void benchOptions(Rig& rig) {
    const Figures table(
        "Every option on a stack, by a clock outside the product",
        {"Stack", "Job", "A page of `run`", "Over its baseline", "The process", "A page in the window"});
    const int largePages = warmingPages + (rig.device.info().kind == DeviceKind::Gpu ? 34 : 7);
    std::multimap<double, QString> ratios;
    for (const Depth depth : {Depth::U8, Depth::U16, Depth::F32}) {
        timeStack(rig.scratch, {{4001, 4001, 1, depth}, true, largePages}, ratios);
        timeStack(rig.scratch, {{4096, 4096, 1, depth}, false, largePages}, ratios);
        timeStack(rig.scratch, {{641, 479, 1, depth}, true, 100}, ratios);
    }
    printLine("\nThe worst ratios:");
    for (const auto& [ratio, title] : ratios | std::views::reverse | std::views::take(12))
        printLine(ratioText(ratio) + ' ' + title);
}

} // namespace umatscope::test
