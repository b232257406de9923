#include "tests/bench/WindowProbe.h"

#include "engine/base/Stopwatch.h"

#include <QSlider>
#include <QTest>

namespace umatscope::test {

std::vector<Shape> withGigapixel(const Rig& rig, std::vector<Shape> shapes) {
    if (rig.device.info().kind == DeviceKind::Gpu)
        shapes.push_back({32768, 32768});
    return shapes;
}

double timeToFrame(WindowDriver& ui, const std::function<void()>& action) {
    QEventLoop loop;
    const Stopwatch stopwatch;
    double ms = 0;
    QObject::connect(&ui.view(), &ImageView::painted, &loop, [&] {
        ms = stopwatch.ms();
        QMetaObject::invokeMethod(&loop, &QEventLoop::quit, Qt::QueuedConnection);
    });
    const double startMs = stopwatch.ms();
    action();
    loop.exec();
    // The panels follow the picture, and must not delay the next action's.
    QCoreApplication::processEvents();
    return ms - startMs;
}

std::vector<double> dragThresh(WindowDriver& ui, int steps, Verify verify) {
    auto& slider = ui.find<QSlider>("Thresh");
    std::vector<double> times;
    for (int step = 0; step < steps; ++step) {
        times.push_back(
            timeToFrame(ui, [&] { QTest::keyClick(&slider, step % 100 < 50 ? Qt::Key_Right : Qt::Key_Left); }));
        if (!ui.workbench().isSettled() || ui.params().thresh != ui.workbench().recipe().options().number("thresh"))
            throw Error("a frame did not show the slider's value");
    }
    if (verify == Verify::Yes && !ui.matchesHost())
        throw Error("the window's picture is wrong");
    return times;
}

} // namespace umatscope::test
