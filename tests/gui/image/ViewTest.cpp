#include "engine/ops/frame/HostFrame.h"
#include "gui/image/controls/HistogramPlot.h"
#include "tests/support/Cli.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QSlider>
#include <QWheelEvent>

namespace umatscope::test {

class ViewTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;
    const Image m_image = randomImage({60, 40});
    const QString m_file = m_scratch.save("noise.png", m_image);

    static void wheel(QWidget& view, QPointF at, int notches) {
        QWheelEvent event(at, view.mapToGlobal(at), {}, {0, 120 * notches}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&view, &event);
    }

private slots:
    void showsEachMode() {
        WindowDriver ui(m_scratch);
        ui.open(m_file);
        const Image result = asRgb(openCvThreshold(m_image, {}));
        const Image original = asRgb(m_image);
        // Captions and the divider cover some pixels.
        const Rect left{0, 4, 10, 36};
        const Rect middle{20, 4, 8, 36};
        const Rect right{35, 4, 25, 36};
        ui.press(Qt::Key_2);
        VERIFY_SAME_PIXELS(ui.shownPixels().view(right), original.view(right));

        ui.click("Side by side");
        VERIFY_SAME_PIXELS(ui.shownPixels().view(middle), original.view(middle));
        VERIFY_SAME_PIXELS(ui.shownPixels().view(right), result.view(right));
        drag(ui.view(), ui.view().rect().center(), {ui.view().width() / 4, 100});
        VERIFY_SAME_PIXELS(ui.shownPixels().view(left), original.view(left));
        VERIFY_SAME_PIXELS(ui.shownPixels().view(middle), result.view(middle));

        ui.trigger("Tint");
        const Image tinted = ui.shownPixels();
        for (int x = 0; x < m_image.width(); ++x)
            QCOMPARE(tinted.at(x, 20, 2) > tinted.at(x, 20, 0), m_image.at(x, 20) > 100);

        ui.trigger("Result");
        QTest::keyPress(&ui.find<QSlider>("Thresh"), Qt::Key_Space);
        VERIFY_SAME_PIXELS(ui.shownPixels().view(right), original.view(right));
        QTest::keyRelease(&ui.find<QSlider>("Thresh"), Qt::Key_Space);
        VERIFY_SAME_PIXELS(ui.shownPixels(), result);
    }

    void zoomsAtTheCursorAndPans() {
        WindowDriver ui(m_scratch);
        const Image image = randomImage({2000, 2000});
        ui.open(m_scratch.save("large.pgm", image));
        ViewPanel& view = ui.view();
        const QPointF at = view.positionOf({700, 900});
        wheel(view, at, 15);
        ui.settle();
        QCOMPARE(view.hoveredPixel(), QPoint(700, 900));
        const int value = static_cast<int>(image.at(700, 900));
        QCOMPARE(ui.label("cursor"), QString("x 700, y 900: %1 → %2").arg(value).arg(value > 100 ? 255 : 0));
        const QPointF before = view.positionOf({700, 900});
        drag(view, {300, 300}, {340, 280});
        QCOMPARE(view.positionOf({700, 900}), before + QPointF(40, -20));

        ui.press(Qt::Key_A);
        QCOMPARE(ui.label("zoom"), "zoom 100 %");
        QCOMPARE(view.positionOf({11, 0}).x() - view.positionOf({10, 0}).x(), 1 / view.devicePixelRatioF());
        ui.press(Qt::Key_F);
        QCOMPARE(view.positionOf({700, 900}), at);
    }

    void writesValuesOnLargePixels() {
        WindowDriver ui(m_scratch);
        ui.open(m_scratch.save("flat.pgm", makeImage(200, 200, Depth::U8, [](int, int) { return 0; })));
        const auto hasInk = [&] {
            const QImage centre =
                ui.view().grab({200, 200, 100, 100}).toImage().convertToFormat(QImage::Format_Grayscale8);
            return std::any_of(centre.constBits(), centre.constBits() + centre.bytesPerLine() * 99,
                               [](uchar level) { return level > 200; });
        };
        QVERIFY(!hasInk());
        wheel(ui.view(), {300, 300}, 12);
        ui.settle();
        QVERIFY(hasInk());
    }

    void thinLinesSurviveZoomingOut() {
        for (const int line : {0, 1234, 2999}) {
            PerPicture<Image> pictures;
            pictures[Picture::Result] =
                makeImage(3000, 2000, Depth::U8, [&](int x, int) { return x == line ? 255 : 0; });
            Viewport viewport;
            viewport.setImageSize({3000, 2000});
            viewport.setFrameSize({400, 203});
            Image frame(viewport.geometry().shape());
            renderAveraged(sceneFor({.geometry = viewport.geometry()}, {}), viewport.geometry(), pictures, frame);
            int sum = 0;
            for (int x = 0; x < 400; ++x)
                sum += static_cast<int>(frame.at(x, 100, 1));
            QVERIFY2(sum >= 15 && sum <= 45, qPrintable(QString::number(sum)));
        }
        WindowDriver ui(m_scratch);
        ui.open(
            m_scratch.save("stripes.pgm", makeImage(7000, 7000, Depth::U8, [](int x, int) { return x % 2 * 255; })));
        waitUntil([&] { return ui.workbench().viewer().isFinal(); });
        QCOMPARE_LT(std::abs(qGreen(ui.view().grab().toImage().pixel(400, 300)) - 128), 30);
    }

    void showsDeepDataOverItsOwnRange() {
        WindowDriver ui(m_scratch);
        ui.open(
            m_scratch.save("12.png", makeImage(100, 100, Depth::U16, [](int x, int) { return x < 50 ? 100 : 4095; })));
        QCOMPARE(ui.params().thresh, 2097);
        QCOMPARE(ui.label("share"), "50.0 % selected");
        ui.trigger("Original");
        QCOMPARE(ui.shownPixels().at(10, 50), 0);
        QCOMPARE(ui.shownPixels().at(90, 50), 255);

        ui.open(
            m_scratch.save("small.tif", makeImage(100, 100, Depth::F32, [](int x, int) { return 0.003 * x / 99; })));
        ui.type("Thresh", "0.00075");
        ui.press(Qt::Key_Right);
        QVERIFY(ui.params().thresh == 0.000755);
        waitUntil([&] { return ui.label("share") == "75.0 % selected"; });
        ui.type("Thresh", "-1e9");
        QCOMPARE(ui.params().thresh, -1e9);
        QVERIFY(ui.matchesHost());
    }

    void aDevicesFrameIsPaintedOnceAndBeforeThePanelsChange() {
        qputenv("UMATSCOPE_FRAMES", "device");
        const auto restore = qScopeGuard([] { qunsetenv("UMATSCOPE_FRAMES"); });
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(scratch.save("noise.png", randomImage({30, 20})));
        ui.type("Thresh", "50");
        QList<double> reportedWhenPainted;
        connect(&ui.view(), &ImageView::painted, &ui.view(), [&] { reportedWhenPainted << ui.params().thresh; });
        ui.type("Thresh", "200");
        QCOMPARE(reportedWhenPainted, QList<double>{50});
        QCOMPARE(ui.params().thresh, 200);
        VERIFY_SAME_PIXELS(ui.shownPixels(), asRgb(ui.picture()));
    }

    void theHistogramIsCountedOnceAndSetsThresh() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(scratch.save("two.png", makeImage(100, 100, Depth::U8, [](int x, int) { return x == 0 ? 255 : 0; })));
        auto& plot = ui.find<HistogramPlot>("Histogram");
        QCOMPARE(plot.heights().front(), 1);
        QCOMPARE(plot.heights().back(), 1.0 / 99);
        ui.click("Log");
        QCOMPARE(plot.heights().back(), std::log(101) / std::log(9901));
        drag(plot, {20, 20}, {plot.width() / 2, 20});
        ui.settle();
        QCOMPARE_LE(std::abs(ui.params().thresh - 128), 1);
        ui.choose("Kernel of the step", "histogram");
        const ListedKernel counting = ui.report().kernels().at(1);
        QVERIFY(counting.job == "histogram" && counting.isHelper && counting.kept);
        VERIFY_CONTAINS(ui.facts("Build options"), "BINS=256");
        ui.choose("Kernel of the step", "threshold");
        VERIFY_CONTAINS(ui.facts("Build options"), "THRESH_BINARY");
        QCOMPARE(ui.report().counts.compiles, 1);
    }

    void isTheSameWithFramesFromEitherSide() {
        const QStringList functions{"ViewTest",
                                    "showsEachMode",
                                    "zoomsAtTheCursorAndPans",
                                    "writesValuesOnLargePixels",
                                    "thinLinesSurviveZoomingOut",
                                    "showsDeepDataOverItsOwnRange"};
        const bool isCpu = (openClDevice().getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0;
        const Finished run = runProgram(QApplication::applicationFilePath(), functions,
                                        {isCpu ? "UMATSCOPE_FRAMES=device" : "UMATSCOPE_FRAMES=host"});
        QVERIFY2(run.status == 0, qPrintable(run.out));
    }

    void isRightOnAHighDpiScreen() {
        const Finished run =
            runProgram(QApplication::applicationFilePath(), {"ViewTest", "showsEachMode", "zoomsAtTheCursorAndPans"},
                       {"QT_SCALE_FACTOR=1.5"});
        QVERIFY2(run.status == 0, qPrintable(run.out));
    }
};

REGISTER_SUITE(ViewTest);

} // namespace umatscope::test

#include "ViewTest.moc"
