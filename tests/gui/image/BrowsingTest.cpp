#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QSignalSpy>
#include <QtWidgets>

namespace umatscope::test {

class BrowsingTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;

private slots:
    void cleanup() { QLocale::setDefault(QLocale::c()); }

    void choosesChannelsAndPages() {
        WindowDriver ui(m_scratch);
        const QString colour = dataPath("forms/rgba8.png");
        ui.open(colour);
        ui.choose("Channel", "all");
        VERIFY_SAME_PIXELS(ui.picture(), openCvThreshold(selectChannel(readImage(colour).image, Channel::All), {}));
        ui.choose("Channel", "blue");
        QCOMPARE(ui.workbench().document().source.image.at(5, 5), readImage(colour).image.at(5, 5, 2));

        const QString stack = dataPath("forms/five-pages.tif");
        ui.open(stack);
        VERIFY_CONTAINS(ui.banner(), "no blue channel");
        ui.type("Thresh", "9000");
        ui.press(QKeySequence("Ctrl+PgDown"));
        QTest::keyClick(&ui.find<QSpinBox>("Page"), Qt::Key_Up);
        ui.settle();
        VERIFY_SAME_PIXELS(ui.picture(), openCvThreshold(readImage(stack, 3).image, {.thresh = 9000, .maxval = 65535}));
    }

    void stepsThroughAFolderAndReloads() {
        const Scratch folder;
        WindowDriver ui(m_scratch);
        folder.save("scan10.PNG", randomImage({10, 5}));
        folder.write("scan3.png", "broken");
        folder.write("scan4.txt", "notes");
        ui.open(folder.save("scan2.png", randomImage({2, 5})));
        ui.press(QKeySequence("Alt+Right"));
        VERIFY_CONTAINS(ui.banner(), "scan3.png");
        ui.press(QKeySequence("Alt+Right"));
        QCOMPARE(ui.picture().width(), 10);
        QCOMPARE(ui.banner(), "");
        folder.save("scan10.PNG", randomImage({11, 5}));
        ui.press(Qt::Key_F5);
        QCOMPARE(ui.picture().width(), 11);
    }

    void aNewFileSupersedesALoad() {
        WindowDriver ui(m_scratch);
        const QSignalSpy opened(&ui.workbench(), &Workbench::documentChanged);
        ui.window().open(m_scratch.save("slow.png", randomImage({3000, 3000})).toStdString());
        QCOMPARE(ui.workbench().activity(), "Opening slow.png");
        ui.open(defaultSample);
        QCOMPARE(opened.count(), 1);
        QCOMPARE(ui.picture().width(), 512);
    }

    void copiesAndPastes() {
        WindowDriver ui(m_scratch);
        const Image image = randomImage({30, 20, 1, Depth::U16});
        ui.open(m_scratch.save("deep.png", image));
        ui.type("Type", "tozero");
        const Image result = openCvThreshold(image, ui.params());
        ui.trigger("Copy result");
        ui.trigger("Paste image");
        QCOMPARE(qs(ui.workbench().document().title()), "Pasted image");
        VERIFY_SAME_PIXELS(ui.workbench().document().source.image, result);
        QApplication::clipboard()->setText("words");
        ui.trigger("Paste image");
        VERIFY_CONTAINS(ui.banner(), "holds no image");
    }

    void theCopiedCommandGivesTheSameResultInAnyLocale() {
        QLocale::setDefault(QLocale(QLocale::German));
        const Scratch folder;
        WindowDriver ui(m_scratch);
        ui.open(folder.save("it's $(false) `größe`; %1.tif", randomImage({30, 20, 3, Depth::F32})));
        ui.choose("Channel", "green");
        ui.type("Thresh", "1.500");
        VERIFY_CONTAINS(ui.banner(), "such as 127 or 0,5");
        ui.type("Thresh", "12,5");
        ui.type("Maxval", "0.25");
        QCOMPARE(ui.params(), (ThresholdParams{.thresh = 12.5, .maxval = 0.25}));
        ui.trigger("Copy as command");
        const Finished run =
            runProgram("sh", {"-c", "cd \"$0\" && " + QApplication::clipboard()->text(), folder.path()},
                       {"PATH=" + QApplication::applicationDirPath() + ":" + qEnvironmentVariable("PATH")});
        QCOMPARE(run.err, "");
        VERIFY_SAME_PIXELS(readImage(folder.path(pathText(ui.workbench().document().resultName()))).image,
                           ui.picture());
    }

    void remembersLayoutAndFiles() {
        const Scratch scratch;
        const QString file = scratch.save("a&b.png", randomImage({9, 9}));
        {
            WindowDriver ui(scratch, {}, {780, 600});
            ui.open(file);
            ui.click("Log");
            ui.window().close();
        }
        QCOMPARE(Settings(scratch.path("settings.json")).lastFolder, QDir::toNativeSeparators(scratch.path()));
        WindowDriver ui(scratch, {}, QSize());
        QCOMPARE(ui.window().height(), 600);
        QVERIFY(ui.find<QToolButton>("Logarithmic histogram").isChecked());
        for (QMenu* menu : ui.window().findChildren<QMenu*>())
            emit menu->aboutToShow();
        ui.trigger(QString(file).remove('&'));
        QCOMPARE(ui.workbench().document().path, toPath(file));
    }

    void fullScreenShowsLargeFiguresAndKeepsItsKeys() {
        WindowDriver ui(m_scratch);
        ui.open(defaultSample);
        ui.press(Qt::Key_F11);
        QVERIFY(ui.window().isFullScreen());
        ui.press(Qt::Key_Right);
        QCOMPARE(ui.label("large verdict"), "Memory hit");
        VERIFY_CONTAINS(ui.facts("Large arguments"), "thresh, maxval 101, 255");
        QVERIFY(ui.find<QWidget>("Device").isVisible());
        ui.press(Qt::Key_F11);
        QVERIFY(!ui.window().isFullScreen());
        ui.press(Qt::Key_F1);
        VERIFY_CONTAINS(ui.find<QTextBrowser>("Shortcuts").toPlainText(), "Ctrl+Shift+C\nCopy as command");
    }

    void theHelpMenuChecksTheDevices() {
        WindowDriver ui(m_scratch);
        ui.trigger("Check the devices…");
        const auto& report = ui.find<QPlainTextEdit>("Check report");
        waitUntil([&] { return report.toPlainText().contains("self-test     ok"); });
        ui.click("Copy report");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "Device 0: ");
    }

    void tabReachesNamedControlsInOrder() {
        WindowDriver ui(m_scratch);
        ui.open(defaultSample);
        QStringList names;
        do {
            ui.press(Qt::Key_Tab);
            names << QAccessible::queryAccessibleInterface(QApplication::focusWidget())->text(QAccessible::Name);
            QVERIFY2(!names.last().isEmpty(), qPrintable(names.join(", ")));
        } while (names.last() != "Thresh" && names.size() < 100);
        const QStringList order{"Maxval value", "Maxval", "Stride",       "Show Result",
                                "Image",        "Type",   "Thresh value", "Thresh"};
        names.removeIf([&](const QString& name) { return !order.contains(name); });
        QCOMPARE(names, order);
    }
};

REGISTER_SUITE(BrowsingTest);

} // namespace umatscope::test

#include "BrowsingTest.moc"
