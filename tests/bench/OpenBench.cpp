#include "engine/base/Stopwatch.h"
#include "tests/bench/Sections.h"
#include "tests/bench/WindowProbe.h"
#include "tests/support/Cli.h"
#include "tests/support/MemoryProbe.h"

#include <QImage>
#include <QTimer>

namespace umatscope::test {
namespace {

/// Gradients with a little noise, which compress about as a photograph does.
Image photoLike(const Shape& shape) {
    Image image = randomImage(shape);
    for (int y = 0; y < shape.height; ++y) {
        int x = 0;
        for (std::uint8_t& sample : image.row<std::uint8_t>(y))
            sample = static_cast<std::uint8_t>(std::abs((x++ / 7 + y / 3) % 480 - 240) + sample % 8);
    }
    return image;
}

QString saveJpeg(const Scratch& scratch, const Image& rgb) {
    const auto* pixels = reinterpret_cast<const uchar*>(rgb.rowData(0));
    QImage(pixels, rgb.width(), rgb.height(), static_cast<qsizetype>(rgb.step()), QImage::Format_RGB888)
        .save(scratch.path("open.jpg"), "jpg", 90);
    return scratch.path("open.jpg");
}

void timeOpening(Rig& rig, const QString& format, const Shape& shape) {
    const QString path = format == "jpg" ? saveJpeg(rig.scratch, photoLike(shape))
                                         : rig.scratch.save("open." + format, photoLike(shape));
    WindowDriver ui(rig.scratch, {}, fullHd);
    ui.open(defaultSample);

    double longestStall = 0;
    Stopwatch sinceTick;
    QTimer ticker;
    QObject::connect(&ticker, &QTimer::timeout,
                     [&] { longestStall = std::max(longestStall, std::exchange(sinceTick, {}).ms()); });
    ticker.start(1);
    const MemoryProbe memory;
    const Stopwatch opening;
    ui.open(path);
    const double ms = opening.ms();
    const double peak = memory.peakBytes();
    ticker.stop();
    if (ui.picture().width() != shape.width || !ui.matchesHost())
        throw Error("the opened image is wrong");

    ui.window().open(path.toStdString());
    const Stopwatch head;
    waitUntil([&] { return head.ms() > ms / 4; });
    const Stopwatch superseding;
    ui.open(defaultSample);
    const double supersededMs = superseding.ms();
    const auto pixels = static_cast<double>(shape.pixels());
    Figures::row({format + ", " + shapeText(shape) + (shape.channels == 3 ? " RGB" : ""), timeText(ms),
                  ratioText(ms * 1e6 / pixels), ratioText(peak / pixels), timeText(longestStall),
                  timeText(supersededMs)});
}

} // namespace

void benchOpening(Rig& rig) {
    const Figures table(
        "Opening a file in the window, up to its first result",
        {"File", "Time", "ns a pixel", "Peak bytes a pixel", "Longest stall of the window", "Superseding it"});
    timeOpening(rig, "jpg", {7360, 4912, 3});
    timeOpening(rig, "png", {16384, 16384});
    for (const char* format : {"png", "tif"}) {
        timeOpening(rig, format, {6000, 4000});
        timeOpening(rig, format, {20000, 12000});
    }

    const Figures refusal("Refusing a file under a 2 GB memory cap", {"Header", "Whole process"});
    for (const QString size : {"40000 40000", "100000 100000"}) {
        const QString path = rig.scratch.write("huge.pgm", ("P5 " + size + " 255\n").toLatin1());
        const Stopwatch stopwatch;
        if (!runUmatscopeAfter("ulimit -v 2000000", {"run", path}).err.contains("past the limit"))
            throw Error("a file past the limit was not refused");
        Figures::row({QString(size).replace(" ", " x "), timeText(stopwatch.ms())});
    }
}

void benchPanning(Rig& rig) {
    const Figures table("Painting a zoom or a pan in a 1920 x 1080 window, median / 95th percentile",
                        {"Image", "Zoom, whole image", "Pan, most of the image", "Pan at 1:1", "Averaged frame"});
    for (const Shape& shape : withGigapixel(rig, {{2896, 2896}, {16384, 16384}})) {
        WindowDriver ui(rig.scratch, {}, fullHd);
        ui.open(rig.scratch.save("pan.pgm", randomImage(shape)));
        ViewPanel& view = ui.view();
        const auto median = [&](const std::function<void(int)>& move) {
            std::vector<double> times;
            times.reserve(100);
            for (int i = 0; i < 100; ++i)
                times.push_back(timeToFrame(ui, [&] { move(i % 2 == 0 ? 1 : -1); }));
            return timeText(percentile(times, 0.5)) + " / " + timeText(percentile(times, 0.95));
        };
        const auto pan = [&](int direction) { drag(view, {500, 500}, {500 + 40 * direction, 500 + 40 * direction}); };
        QStringList cells{shapeText(shape), median([&](int direction) { view.zoomBy(std::pow(1.05, direction)); })};
        view.zoomBy(1.5);
        cells << median(pan);
        view.zoomToActualPixels();
        cells << median(pan);
        const Stopwatch still;
        view.fit();
        waitUntil([&] { return ui.workbench().viewer().isFinal(); });
        Figures::row(cells << timeText(still.ms()));
    }
}

} // namespace umatscope::test
