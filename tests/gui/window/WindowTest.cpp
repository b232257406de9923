#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QDropEvent>
#include <QMimeData>
#include <QSignalSpy>
#include <QSlider>

namespace umatscope::test {

class WindowTest : public QObject {
    Q_OBJECT

    const Scratch m_files;
    const Image m_image = randomImage({120, 90});
    const QString m_file = m_files.save("noise.png", m_image);

private slots:
    void slidersRerunTheKernelAndShowTheCache() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(m_file);
        QCOMPARE(QApplication::focusWidget(), &ui.find<QSlider>("Thresh"));
        QCOMPARE(ui.label("verdict"), "Compiled");
        VERIFY_SAME_PIXELS(ui.shownPixels(), asRgb(openCvThreshold(m_image, {})));

        ui.press(Qt::Key_Right);
        ui.press(Qt::Key_PageUp);
        QCOMPARE(ui.label("verdict"), "Memory hit");
        QCOMPARE(ui.reason(), "only thresh changed");
        VERIFY_CONTAINS(ui.facts("Arguments"), "thresh 111");
        ui.type("Maxval", "180");
        VERIFY_SAME_PIXELS(ui.shownPixels(), asRgb(openCvThreshold(m_image, {.thresh = 111, .maxval = 180})));

        ui.type("Stride", "4");
        QCOMPARE(ui.reason(), "STRIDE_SIZE 1 → 4");
        VERIFY_CONTAINS(ui.facts("Build options"), "STRIDE_SIZE=1 → 4");
        QCOMPARE(ui.label("reason"), "Stride is a build option, and 4 is new.");
        VERIFY_CONTAINS(ui.facts("Launch"), "× 23");

        auto& type = ui.find<QSlider>("Type");
        QTest::mouseClick(&type, Qt::LeftButton, {}, type.rect().center());
        ui.settle();
        VERIFY_SAME_PIXELS(ui.shownPixels(), asRgb(openCvThreshold(m_image, {ThresholdType::Trunc, 111})));
        ui.type("Type", "0");
        VERIFY_CONTAINS(ui.facts("Cache counts"), "memory hits 4\ndisk hits 0\ncompiles 3");
        VERIFY_CONTAINS(ui.find<QWidget>("Time bar").toolTip(), QRegularExpression("painting the picture took \\d"));

        waitUntil([&] {
            return std::ranges::count(ui.window().models().history.events(), Event::Kind::Write, &Event::kind) > 0;
        });
        WindowDriver later(scratch);
        later.open(m_file);
        QCOMPARE(later.label("verdict"), "Disk hit");
    }

    void theLatestValueWinsAndTheWindowStaysLive() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.window().open(m_file.toStdString());
        // This state is seen from the event loop, so the loop runs while the driver compiles.
        waitUntil([&] { return ui.workbench().activity().contains("Compiling threshold  -D THRESH_BINARY"); });
        for (int i = 0; i < 50; ++i)
            QTest::keyClick(&ui.find<QSlider>("Thresh"), Qt::Key_Left);
        ui.settle();
        QCOMPARE(ui.params().thresh, 50);
        QCOMPARE(ui.report().counts, (CacheCounts{1, 0, 1}));
        QVERIFY(ui.matchesHost());
    }

    void quitsInMidCompile() {
        const Scratch scratch;
        WindowDriver ui(scratch, {chainOf({{"stride", 37.0}})});
        ui.window().open(m_file.toStdString());
        waitUntil([&] { return ui.workbench().activity().startsWith("Compiling"); });
        QTest::keyClick(&ui.window(), Qt::Key_Q, Qt::ControlModifier);
        QVERIFY(!ui.window().isVisible());
    }

    void badInputKeepsWhatWasThere() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(m_file);
        ui.open(scratch.write("<b>bold.png", "<html>"));
        VERIFY_CONTAINS(ui.banner(), "<b>bold.png: it is not an image");
        ui.type("Thresh", "abc");
        VERIFY_CONTAINS(ui.banner(), "Thresh takes a number");
        ui.type("Stride", "65");
        VERIFY_CONTAINS(ui.banner(), "from 1 to 64");
        VERIFY_SAME_PIXELS(ui.shownPixels(), asRgb(openCvThreshold(m_image, {})));
    }

    void opensADropAndSavesTheLatestResult() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(defaultSample);
        QCOMPARE(ui.report().shape.width, 512);
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(m_file)});
        QDragEnterEvent enter(QPoint(400, 300), Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({400, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&ui.window(), &enter);
        QApplication::sendEvent(&ui.window(), &drop);
        ui.settle();

        const QSignalSpy saved(&ui.window().files().saver(), &Saver::ended);
        QTest::keyClick(&ui.find<QSlider>("Thresh"), Qt::Key_PageDown);
        ui.save(scratch.path("result.png"));
        waitUntil([&] { return saved.count() == 1; });
        VERIFY_SAME_PIXELS(readImage(scratch.path("result.png")).image, openCvThreshold(m_image, {.thresh = 90}));
        ui.save(m_file);
        VERIFY_CONTAINS(ui.banner(), "not overwrite the open image");
    }

    void quittingWaitsForASaveAndStaysIfItFails() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(m_file);
        const Saver& files = ui.window().files().saver();
        ui.save(scratch.path("absent/result.png"));
        ui.window().close();
        waitUntil([&] { return !files.isSaving(); });
        QVERIFY(ui.window().isVisible());
        VERIFY_CONTAINS(ui.banner(), "folder does not exist");

        ui.save(scratch.path("result.png"));
        ui.window().close();
        waitUntil([&] { return !ui.window().isVisible(); });
        VERIFY_SAME_PIXELS(readImage(scratch.path("result.png")).image, ui.picture());
    }

    void thePickerSwitchesToTheHost() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(m_file);
        ui.choose("Device", "Host");
        QCOMPARE(ui.label("verdict"), "Host version");
        QVERIFY(ui.matchesHost());
        ui.choose("Device", "PU: ");
        QCOMPARE(ui.label("verdict"), "Memory hit");
        QVERIFY(ui.matchesHost());
    }
};

REGISTER_SUITE(WindowTest);

} // namespace umatscope::test

#include "WindowTest.moc"
