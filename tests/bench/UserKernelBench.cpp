#include "engine/userkernel/UserKernelOperation.h"
#include "gui/core/Format.h"
#include "gui/core/files/KernelFile.h"
#include "kernels/Sources.h"
#include "tests/bench/Sections.h"
#include "tests/bench/WindowProbe.h"
#include "tests/support/Watching.h"

#include <QJsonArray>
#include <QSlider>
#include <QTest>

namespace umatscope::test {
namespace {

/// As one would write it first, with a work-item for each pixel.
constexpr std::string_view plainSobel = R"(
// umat: slider gain 0..2 = 0.5
__kernel void sobel(__global const uchar* src, int src_step, int src_offset, __global uchar* dst, int dst_step,
                    int dst_offset, int rows, int cols, float gain)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= cols || y >= rows)
        return;
#define AT(dx, dy) src[src_offset + clamp(y + dy, 0, rows - 1) * src_step + clamp(x + dx, 0, cols - 1)]
    const int gx = AT(1, -1) - AT(-1, -1) + 2 * (AT(1, 0) - AT(-1, 0)) + AT(1, 1) - AT(-1, 1);
    const int gy = AT(-1, 1) - AT(-1, -1) + 2 * (AT(0, 1) - AT(0, -1)) + AT(1, 1) - AT(1, -1);
    dst[dst_offset + y * dst_step + x] = (uchar)(fmin(gain * (abs(gx) + abs(gy)), 255.0f) + 0.5f);
})";

/// As tutorials write them: with packed rows, and in two passes through floats.
constexpr std::string_view pastedKernels = R"(
// umat: slider gain 0..2 = 0.5
kernel void across(global const float* in, global float* out, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        out[y * width + x] = in[y * width + max(x - 1, 0)] + in[y * width + min(x + 1, width - 1)];
}
kernel void down(global const float* in, global uchar* out, int width, int height, float gain) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        out[y * width + x] = convert_uchar_sat(gain * (in[max(y - 1, 0) * width + x] + in[min(y + 1, height - 1) * width + x]) / 2);
}
// umat: passes across, down
)";

std::vector<double> dragGain(WindowDriver& ui, int steps) {
    auto& slider = ui.find<QSlider>("gain");
    std::vector<double> times;
    for (int step = 0; step < steps; ++step) {
        times.push_back(
            timeToFrame(ui, [&] { QTest::keyClick(&slider, step < steps / 2 ? Qt::Key_Right : Qt::Key_Left); }));
        if (!ui.workbench().isSettled() ||
            ui.report().selector().step.values["set"] != ui.workbench().recipe().options()["set"])
            throw Error("a frame did not show the slider's value");
    }
    return times;
}

} // namespace

void benchRemedies(Rig& rig) {
    const Shape shape{1920, 1080};
    const QString image = rig.scratch.save("remedies.pgm", blobs(shape));
    const Figures table("Each finding of `profile` before and after its remedy at " + shapeText(shape) +
                            ", and the whole commands once compiled",
                        {"Finding", "Named", "Before", "After", "Gain", "`profile`", "`check`"});
    for (const QString finding : {"strided-access", "divergence", "double-precision", "same-in-all", "contended-atomic",
                                  "short-loop", "spills", "small-launch"}) {
        const auto run = [&](const char* command, const char* state) {
            const Finished done = runUmatscope({command, image, "--json", "--kernel", dataPath("kernels/remedies.cl"),
                                                "--entry", QString(finding).replace('-', '_') + state});
            if (done.status != 0)
                throw Error((done.out + done.err).toStdString());
            return done;
        };
        const auto timeOf = [&](const char* command) {
            run(command, "_before");
            const Stopwatch spent;
            run(command, "_before");
            return timeText(spent.ms());
        };
        const Finished before = run("profile", "_before");
        const double beforeMs = before.rows().at(0)["ms"].toDouble();
        const double afterMs = run("profile", "_after").rows().at(0)["ms"].toDouble();
        Figures::row({finding, before.out.contains('"' + finding + '"') ? "yes" : "no", timeText(beforeMs),
                      timeText(afterMs), ratioText(beforeMs / afterMs), timeOf("profile"), timeOf("check")});
    }
}

void benchEdited(Rig& rig) {
    const Shape shape{3840, 2160};
    const Figures table("Slider event to painted frame at " + shapeText(shape) + ", median",
                        {"Kernel", "To the frame", "Against the built-in", "Kernel alone", "Download"});
    WindowDriver ui(rig.scratch, {}, fullHd);
    ui.open(rig.scratch.save("edited.pgm", randomImage(shape)));
    struct Contender {
        QString title;
        std::string source;
        std::vector<double> times;
        Timings last;
    };
    std::array<Contender, 5> contenders{{{"The built-in threshold"},
                                         {"The threshold, edited", std::string(kernels::threshold) + "// edited\n"},
                                         {"The example Sobel", readKernelFile(":/kernels/sobel.cl").toStdString()},
                                         {"A Sobel with a pixel for each work-item", std::string(plainSobel)},
                                         {"Two pasted passes through floats", std::string(pastedKernels)}}};
    std::vector<Image> sobels;
    for (std::size_t turn = 0; turn < 5 * contenders.size(); ++turn) {
        Contender& contender = contenders.at(turn % contenders.size());
        Values options;
        if (!contender.source.empty())
            options.set(key::kernel, SourceFile{{}, std::make_shared<std::string>(contender.source)});
        settleEntry(options);
        const Chain chain = chainOf(options);
        ui.workbench().edit([&](Recipe& recipe) { recipe.chain = chain; });
        ui.settle();
        const bool isSobel = optionsOf(chain).has("entry");
        std::ranges::copy(isSobel ? dragGain(ui, 60) : dragThresh(ui, 100), std::back_inserter(contender.times));
        contender.last = Timings::byJob(ui.report().trace);
        if (isSobel && sobels.size() < 2)
            copyPixels(ui.picture(), sobels.emplace_back(shape));
    }
    requireSame(sobels[0], sobels[1], "one of the Sobels");
    for (const auto& [title, source, times, last] : contenders)
        Figures::row({title, timeText(median(times)), ratioText(median(times) / median(contenders[0].times)),
                      timeText(last.kernel), last.download > 0 ? timeText(last.download) : ""});
}

void benchReplay(Rig& rig) {
    const Figures table(
        "Tuning the local size of OpenCV's kernels, captured at 3840 x 2160",
        {"Function", "Kernel", "As captured", "Time", "Winner", "Time", "Gain", "Sizes with the same bytes"});
    const auto localText = [](const QJsonObject& row) {
        return row["local"].isNull() ? "the driver's"
                                     : QString("%1 x %2").arg(row["local"][0].toInt()).arg(row["local"][1].toInt());
    };
    for (const auto& [function, file] : captureFiveFilters(rig.scratch, 3840)) {
        const Finished replay = runUmatscope({"replay", file, "--verify", "--json"});
        if (replay.status != 0)
            throw Error(replay.err.toStdString());
        const QList<QJsonObject> rows = runUmatscope({"tune", file, "--json"}).rows();
        // The tuner leaves alone a kernel that is written for one local size.
        if (rows.isEmpty())
            continue;
        const auto marked = [&](const char* key) {
            return *std::ranges::find_if(rows, [key](const QJsonObject& row) { return row[key].toBool(); });
        };
        const QJsonObject captured = marked("default");
        const QJsonObject best = marked("best");
        Figures::row({function, replay.at("kernel").toString(), localText(captured),
                      timeText(captured["ms"].toDouble()), localText(best), timeText(best["ms"].toDouble()),
                      ratioText(captured["ms"].toDouble() / best["ms"].toDouble()),
                      QString("%1 of %2")
                          .arg(std::ranges::count_if(rows, [](const QJsonObject& row) { return row["ok"].toBool(); }))
                          .arg(rows.size())});
    }
}

} // namespace umatscope::test
