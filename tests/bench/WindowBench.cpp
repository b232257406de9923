#include "engine/base/Stopwatch.h"
#include "tests/bench/Sections.h"
#include "tests/bench/WindowProbe.h"
#include "tests/support/MemoryProbe.h"

namespace umatscope::test {

namespace {

void timeDrag(Rig& rig, const QString& path, const QString& mode) {
    WindowDriver ui(rig.scratch, {}, fullHd);
    ui.open(path);
    ui.trigger(mode);
    double paintMs = 0;
    QObject::connect(&ui.view(), &ImageView::painted, [&paintMs](double ms) { paintMs = ms; });
    const Stopwatch dragging;
    const std::vector<double> times = dragThresh(ui, 200, Verify::No);
    const double moveMs = dragging.ms() / static_cast<double>(times.size());
    dragThresh(ui, 1);
    const Timings ms = Timings::byJob(ui.report().trace);
    Figures::row({shapeText(ui.report().shape), mode, ui.workbench().runs().outcome().drawing.frame ? "kernel" : "host",
                  timeText(percentile(times, 0.5)), timeText(percentile(times, 0.95)), timeText(moveMs),
                  timeText(ms.launch), ms.frame > 0 ? timeText(ms.frame) : "", timeText(paintMs)});
}

} // namespace

void benchFrames(Rig& rig) {
    const Figures table(
        "Slider event to painted frame, in a 1920 x 1080 window",
        {"Image", "View", "Drawn by", "Median", "95th percentile", "With all panels", "Launch", "Frame", "Paint"});
    const bool isGpu = rig.device.info().kind == DeviceKind::Gpu;
    for (const Shape& shape : withGigapixel(rig, {{6000, 4000}, {16384, 16384}})) {
        if (!isWanted(shapeText(shape)))
            continue;
        const QString path = rig.scratch.save("frames.pgm", randomImage(shape));
        timeDrag(rig, path, "Result");
        timeDrag(rig, path, "Tint");
        qputenv("UMATSCOPE_FRAMES", isGpu ? "host" : "device");
        timeDrag(rig, path, "Result");
        qunsetenv("UMATSCOPE_FRAMES");
    }
}

void benchMemory(Rig& rig) {
    const Figures table("Host memory above the same window with a tiny image",
                        {"Image", "Decoded", "Peak", "Peak / decoded", "Growth over 200 more moves"});
    const auto mebibytes = [](double bytes) { return QString::number(bytes / (1 << 20), 'f', 1) + " MiB"; };
    for (const Shape& shape : {Shape{6000, 4000}, Shape{16384, 16384}}) {
        const QString path = rig.scratch.save("memory.pgm", randomImage(shape));
        WindowDriver ui(rig.scratch, {}, fullHd);
        ui.open(rig.scratch.save("tiny.pgm", randomImage({256, 256})));
        dragThresh(ui, 4);
        const MemoryProbe probe;
        ui.open(path);
        dragThresh(ui, 20, Verify::No);
        const double early = probe.currentBytes();
        dragThresh(ui, 200, Verify::No);
        const double growth = probe.currentBytes() - early;
        waitUntil([&] { return ui.workbench().viewer().isFinal(); });
        const auto decoded = static_cast<double>(shape.bytes());
        const double peak = probe.peakBytes();
        dragThresh(ui, 1);
        Figures::row(
            {shapeText(shape), mebibytes(decoded), mebibytes(peak), ratioText(peak / decoded), mebibytes(growth)});
    }
}

} // namespace umatscope::test
