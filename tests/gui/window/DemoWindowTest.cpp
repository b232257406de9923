#include "engine/check/Dice.h"
#include "gui/core/Format.h"
#include "gui/look/controls/MarkedSlider.h"
#include "gui/race/RacePanel.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"
#include <QTest>
#include <QtWidgets>

namespace umatscope::test {

class DemoWindowTest : public QObject {
    Q_OBJECT

private slots:
    void aCompileStaysInSightAndADotIsAHit() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(defaultSample);
        ui.type("Stride", "32");
        for (const char* thresh : {"101", "102", "103"})
            ui.type("Thresh", thresh);
        QCOMPARE(ui.label("verdict"), "Memory hit");
        VERIFY_CONTAINS(ui.facts("Last miss"), QRegularExpression("Compiled in .*, 3 runs ago"));
        VERIFY_CONTAINS(ui.facts("Large last miss"), "3 runs ago");

        auto& stride = ui.find<MarkedSlider>("Stride");
        waitUntil([&] { return stride.marks().size() == 2; });
        QTest::mouseClick(&stride, Qt::LeftButton, {}, {stride.inset() + 6, stride.height() - 3});
        ui.settle();
        QCOMPARE(ui.launch().stride, 1);
        QCOMPARE(ui.report().counts.compiles, 2);
        VERIFY_CONTAINS(ui.find<QWidget>("Time bar").accessibleDescription(), "kernel");
    }

    void asOpenCvAnOddWidthNeedsAnotherProgram() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(scratch.save("odd.png", randomImage({1001, 9})));
        ui.trigger("Launch as OpenCV would");
        VERIFY_CONTAINS(ui.reason(), "T uchar16 → uchar");
        VERIFY_CONTAINS(ui.facts("Arguments"), "src_step 1001");
        VERIFY_CONTAINS(ui.facts("Launch"), "the driver's choice");
        QVERIFY(ui.matchesHost() && !ui.find<QSlider>("Stride").isEnabled());
    }

    void aLargeSampleRacesAndHistoryMarksTheDevice() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.trigger("Cells, 24 megapixels");
        QCOMPARE(ui.report().shape.pixels(), 24'000'000);
        ui.trigger("Race");
        ui.click("Start the race");
        waitUntil([&] { return !ui.window().findChild<RacePanel*>()->isRacing(); });
        VERIFY_CONTAINS(ui.label("race summary"), "All results are equal");
        QVERIFY(!ui.label("race summary").contains("Before"));
        ui.trigger("Image");
        ui.press(Qt::Key_Right);
        QVERIFY(ui.matchesHost());
        VERIFY_CONTAINS(ui.label("race summary"), "Before the last change: ");

        const History::Entries& entries = ui.window().models().history.entries();
        QVERIFY(!entries.back()->changesDevice);
        ui.choose("Device", "Host");
        QVERIFY(entries.back()->changesDevice);
    }

    void fullScreenKeepsTheMenusAndTheWidthDuringTheTour() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(defaultSample);
        ui.trigger("Tour of the cache");
        for (int turn = 0; turn < 2; ++turn) {
            ui.press(Qt::Key_F11);
            QVERIFY(ui.window().menuBar()->isVisible());
            QCOMPARE_LE(ui.window().width(), 1280);
        }
    }

    void foldedPanelsStayFoldedAndDiffNeedsAReference() {
        const Scratch scratch;
        {
            WindowDriver ui(scratch);
            ui.open(defaultSample);
            QVERIFY(!ui.find<QToolButton>("Show Diff").isVisible());
            ui.press(Qt::Key_F9);
            ui.press(Qt::Key_F8);
            ui.window().close();
        }
        WindowDriver ui(scratch);
        ui.open(defaultSample);
        QVERIFY(!ui.find<QWidget>("verdict").isVisible() && !ui.find<QWidget>("Steps").isVisible());
        ui.trigger("Cache");
        QVERIFY(ui.find<QWidget>("Sheet").isVisible());
    }
};

REGISTER_SUITE(DemoWindowTest);

} // namespace umatscope::test

#include "DemoWindowTest.moc"
