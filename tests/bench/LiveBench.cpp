#include "engine/base/Stopwatch.h"
#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include "gui/image/view/ImageView.h"
#include "tests/bench/Sections.h"
#include "tests/support/LiveWindow.h"
#include "tests/support/Watching.h"

#include <QApplication>
#include <QPlainTextEdit>
#include <QSlider>

#include <QTest>
#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

namespace umatscope::test {

namespace {

void pass(double ms) {
    const Stopwatch waited;
    waitUntil([&] { return waited.ms() > ms; });
}

/// paced.py prints what its calls have taken in each frame.
std::vector<double> framesIn(const QString& output) {
    std::vector<double> times;
    for (const QString& line : output.split('\n', Qt::SkipEmptyParts))
        times.push_back(line.toDouble());
    return times;
}

double meanOfLast(const std::vector<double>& times, std::ptrdiff_t count) {
    if (std::ssize(times) < count)
        throw Error("the paced program has printed too few frames");
    return std::accumulate(times.end() - count, times.end(), 0.0) / static_cast<double>(count);
}

/// From each of 60 moves, at any moment of a frame, until the view has painted a mask with that thresh.
std::vector<double> timeMoves(LiveWindow& ui) {
    auto& slider = ui.find<QSlider>("thresh");
    std::minstd_rand random(std::random_device{}());
    std::vector<double> times;
    for (int move = 0; move < 60; ++move) {
        pass(std::uniform_real_distribution(40.0, 73.0)(random));
        const double before = ui.live().calls.shown()->measure.value;
        const Stopwatch spent;
        std::optional<double> ms;
        const QObject listener;
        QObject::connect(&ui.find<ImageView>("Picture of the call"), &ImageView::painted, &listener, [&] {
            if (!ms && ui.live().calls.shown()->measure.value != before)
                ms = spent.ms();
        });
        QTest::keyClick(&slider, move % 20 < 10 ? Qt::Key_Right : Qt::Key_Left);
        waitUntil([&] { return ms.has_value(); });
        times.push_back(*ms);
    }
    std::ranges::sort(times);
    return times;
}

void timeLoop(const Scratch& scratch, const QString& kind) {
    constexpr int frames = 150;
    const QStringList command = pythonCommand({dataPath("programs/paced.py"), kind});
    const QStringList limited = command + QStringList{QString::number(frames + 30)};
    const double aloneMs = meanOfLast(framesIn(runProgram(limited.first(), limited.mid(1)).out), frames);
    const double watchedMs = meanOfLast(framesIn(runWatch({"--no-trials"}, limited).out), frames);

    LiveWindow ui(scratch, command + QStringList{"100000"});
    const auto printed = [&] { return framesIn(ui.find<QPlainTextEdit>("Program output").toPlainText()); };
    std::vector<double> liveMs;
    for (const char* function : {"cv2.addWeighted", "cv2.threshold"}) {
        ui.select(function);
        pass(1000);
        for (const std::size_t before = printed().size(); printed().size() < before + frames;)
            pass(500);
        liveMs.push_back(meanOfLast(printed(), frames));
    }
    const std::vector<double> moves = timeMoves(ui);
    Figures::row({kind, timeText(aloneMs), timeText(watchedMs), timeText(liveMs[1]), timeText(liveMs[0]),
                  timeText(median(moves)), timeText(moves[moves.size() * 19 / 20])});
}

} // namespace

void benchLive(Rig& rig) {
    const Figures table("A 1080p loop in Python at 30 frames a second: its calls in a frame, and a slider's delay",
                        {"Images", "Alone", "Watched", "With a live mask", "With a live colour picture",
                         "Slider to picture", "19 of 20 within"});
    for (const char* kind : {"Mat", "UMat"}) {
        if (isWanted(kind))
            timeLoop(rig.scratch, kind);
    }
}

} // namespace umatscope::test
