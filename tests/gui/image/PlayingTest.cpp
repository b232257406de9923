#include "engine/files/video/Video.h"
#include "tests/support/Cli.h"
#include "tests/support/Suite.h"
#include "tests/support/Videos.h"
#include "tests/support/WindowDriver.h"

#include <QtWidgets>

namespace umatscope::test {

class PlayingTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const QString m_video = makeVideo(m_scratch, "clip.mp4", "-pix_fmt yuv420p -g 12");

    static bool isPlaying(WindowDriver& ui) { return ui.find<QToolButton>("Play").isChecked(); }

private slots:
    void aVideoStepsScrubsAndGoesWhereThePlotIsClicked() {
        WindowDriver ui(m_scratch, recipeOf("--objects unused"));
        ui.open(m_video);
        const auto showsFrame = [&](int page) {
            return ui.workbench().document().page == page && ui.matchesHost() &&
                   countDifferences(ui.workbench().document().decoded.image, readImage(m_video, page).image) == 0;
        };
        ui.find<QSlider>("Time").setValue(30);
        ui.settle();
        QVERIFY(showsFrame(31));
        ui.press({Qt::Key_Comma});
        QVERIFY(showsFrame(30));
        ui.press({Qt::Key_Period});
        QVERIFY(showsFrame(31));
        auto& plot = ui.find<QWidget>("Over time");
        QTest::mouseClick(&plot, Qt::LeftButton, {}, {1, 10});
        ui.settle();
        QVERIFY(showsFrame(1));
        VERIFY_CONTAINS(plot.accessibleDescription(), QString::number(ui.report().objects().value()) + " object");
    }

    void motionsFirstFrameRaisesNoBanner() {
        WindowDriver ui(m_scratch, recipeOf("--before motion --thresh otsu"));
        ui.open(m_video);
        QCOMPARE(ui.report().selection().number(key::thresh), 0);
        QVERIFY(!ui.banner().contains("flat"));
    }

    void theSlidersStayLiveWhileItPlaysAndACompileShows() {
        WindowDriver ui(m_scratch);
        ui.open(m_video);
        ui.click("Play");
        auto& pace = ui.find<QWidget>("Pace");
        waitUntil([&] { return pace.accessibleDescription().contains("frames a second"); });
        ui.workbench().set(key::thresh, 77.0);
        ui.workbench().set(key::stride, 7.0);
        waitUntil([&] { return pace.accessibleDescription().contains("compiling"); });
        ui.click("Loop");
        waitUntil([&] { return !isPlaying(ui); });
        ui.settle();
        QCOMPARE(ui.workbench().document().page, 50);
        QCOMPARE(ui.params().thresh, 77);
        QVERIFY(ui.matchesHost());
    }

    void theMovingSamplePlaysByItselfAndItsCurveIsSaved() {
        WindowDriver ui(m_scratch, recipeOf("--objects unused"));
        ui.workbench().open(movingSample);
        waitUntil([&] { return ui.workbench().document().page > 3; });
        ui.press({Qt::Key_P});
        QVERIFY(!isPlaying(ui));
        const QString curve = m_scratch.path("curve.csv");
        ui.window().files().startBatch({.input = movingSample, .table = curve.toStdString(), .isCurve = true});
        waitUntil([&] { return ui.window().findChild<QProgressDialog*>() == nullptr; });
        const QList<QByteArray> rows = contentOf(curve).trimmed().split('\n');
        QCOMPARE(rows.size(), 301);
        QCOMPARE(rows[ui.workbench().document().page].split(',')[8].toULong(), ui.report().objects().value());
    }

    void theCommandsOfASavedCurveStillRun() {
        const QString area =
            m_scratch.save("area.png", makeImage(96, 64, Depth::U8, [](int x, int) { return x < 50; }));
        for (const QString kernel : {"", " --kernel :/kernels/motion.cl"}) {
            WindowDriver ui(m_scratch, recipeOf("--within " + area + kernel));
            ui.open(m_video);
            const QString curve = m_scratch.path("curve.csv");
            ui.window().files().startBatch(
                {.input = toPath(m_video), .replaces = true, .table = toPath(curve), .isCurve = true});
            waitUntil([&] { return ui.window().findChild<QProgressDialog*>() == nullptr; });
            const QString command = QString(contentOf(curve)).section("\"umatscope ", 1).section('"', 0, 0);
            const Finished again = runUmatscope(command.split(' '));
            QVERIFY2(again.status == 0, qPrintable(command + again.err));
        }
    }

    void aCameraPlaysUntilItIsUnplugged() {
        qputenv(generatedCameraVariable, "testsrc2=size=96x64:rate=30:duration=3");
        const auto restore = qScopeGuard([] { qunsetenv(generatedCameraVariable); });
        WindowDriver ui(m_scratch);
        ui.workbench().open("camera:0");
        waitUntil([&] { return ui.banner().contains("unplugged"); });
        QVERIFY(!isPlaying(ui));
        QCOMPARE_GT(ui.workbench().document().page, 1);
        ui.settle();
        QVERIFY(ui.matchesHost());
    }

    void aWorkspaceWithoutThePicturePausesIt() {
        WindowDriver ui(m_scratch);
        ui.open(m_video);
        ui.find<QToolButton>("Play").click();
        QVERIFY(isPlaying(ui));
        ui.window().desk().open(Workspace::Race);
        QVERIFY(!isPlaying(ui));
    }
};

REGISTER_SUITE(PlayingTest);

} // namespace umatscope::test

#include "PlayingTest.moc"
