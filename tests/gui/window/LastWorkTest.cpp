#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QtWidgets>

namespace umatscope::test {

class LastWorkTest : public QObject {
    Q_OBJECT

    static void start(WindowDriver& ui, const QString& input = {}) {
        ui.window().start(toPath(input));
        ui.settle();
        ui.settle();
    }

    /// Leaves a thresh of 99, a step and a view on that image.
    static void work(WindowDriver& ui, const QString& image) {
        start(ui, image);
        ui.type("Thresh", "99");
        ui.addStep("Dilate", "Threshold");
        ui.window().desk().viewActions().setMode(ViewMode::Tint);
        ui.settle();
    }

private slots:
    void theWorkComesBack_data() {
        QTest::addColumn<bool>("quits");
        QTest::newRow("after quitting") << true;
        QTest::newRow("after a crash") << false;
    }

    void theWorkComesBack() {
        QFETCH(bool, quits);
        const Scratch scratch;
        const QString image = scratch.save("50% of ä.png", randomImage({60, 40}));
        Image result;
        {
            WindowDriver ui(scratch);
            work(ui, image);
            result = ui.picture();
            if (quits)
                ui.window().close();
            else
                waitUntil([&] {
                    return QFile::exists(scratch.path("last-work.json")) &&
                           contentOf(scratch.path("last-work.json")).contains("tint");
                });
        }
        WindowDriver ui(scratch);
        start(ui);
        QCOMPARE(pathText(ui.workbench().document().path), image);
        QCOMPARE(ui.workbench().viewer().mode(), ViewMode::Tint);
        VERIFY_SAME_PIXELS(ui.picture(), result);
        QCOMPARE(ui.banner(), "");
    }

    void aNamedFileHasTheDefaultsAndLosesNoChain() {
        const Scratch scratch;
        {
            WindowDriver ui(scratch);
            work(ui, ":/samples/coins.png");
            ui.window().close();
        }
        for (const bool restores : {false, true}) {
            WindowDriver ui(scratch);
            start(ui, ":/samples/cell.png");
            QCOMPARE(ui.workbench().chain(), Recipe().chain);
            if (restores) {
                ui.press(QKeySequence("Ctrl+Shift+R"));
                QCOMPARE(ui.params().thresh, 99);
                QCOMPARE(ui.workbench().chain().row.size(), 2U);
            }
            ui.window().close();
        }
    }

    void aKernelComesBackWithItsFile() {
        const Scratch scratch;
        const QString kernel = scratch.write("mine.cl", contentOf(":/kernels/soft-threshold.cl"));
        {
            WindowDriver ui(scratch, recipeOf("--kernel " + kernel));
            start(ui, ":/samples/coins.png");
            ui.window().close();
        }
        WindowDriver ui(scratch);
        start(ui);
        QCOMPARE(QDir::fromNativeSeparators(ui.window().models().kernel.path()), kernel);
        QVERIFY(!ui.window().models().kernel.isModified());
    }

    void version1Opens() {
        const Scratch scratch;
        for (const QString name : {"last-work.json", "last-chain.json"})
            scratch.write(name, contentOf(dataPath("stored/v1/" + name)));
        WindowDriver ui(scratch);
        start(ui);
        QCOMPARE(ui.workbench().document().title(), "coins.png");
        QCOMPARE(ui.params().thresh, 120);
        QVERIFY(ui.report().objects().has_value());
        QCOMPARE(ui.workbench().selected(), std::optional<std::size_t>(1));
        QCOMPARE(ui.workbench().viewer().mode(), ViewMode::Overlay);
        QCOMPARE(ui.workbench().viewer().viewport().scale(), 4);
    }

    void aMissingImageLeavesTheChain() {
        const Scratch scratch;
        const QString image = scratch.save("gone.png", randomImage({60, 40}));
        {
            WindowDriver ui(scratch);
            work(ui, image);
            ui.window().close();
        }
        QFile::remove(image);
        WindowDriver ui(scratch);
        start(ui);
        VERIFY_CONTAINS(ui.banner(), "gone.png, is no longer there");
        QCOMPARE(ui.params().thresh, 99);
    }

    void anImageThatEndedTheLastStartStaysClosed() {
        const Scratch scratch;
        scratch.write("last-work.json", R"({"format": 1, "image": ":/samples/cell.png", "is_resuming": true})");
        WindowDriver ui(scratch);
        start(ui);
        VERIFY_CONTAINS(ui.banner(), "left closed");
        QVERIFY(ui.workbench().document().title() != "cell.png");
    }

    void aNewerFileStaysIntactAndADamagedChainIsNamed() {
        const Scratch scratch;
        const QByteArray newer = R"({"format": 99})";
        for (const char* file : {"last-chain.json", "last-work.json"}) {
            scratch.write(file, newer);
            WindowDriver ui(scratch);
            work(ui, ":/samples/coins.png");
            ui.window().close();
            QCOMPARE(contentOf(scratch.path(file)), newer);
            QFile::remove(scratch.path(file));
        }

        scratch.write("last-work.json", contentOf(dataPath("stored/v1/last-work.json")));
        scratch.write("last-chain.json", "{");
        WindowDriver ui(scratch);
        start(ui);
        VERIFY_CONTAINS(ui.banner(), "The last chain cannot be restored");
        QCOMPARE(ui.workbench().document().title(), "coins.png");
    }

    void aColdStartLeavesTheLastWorkAlone() {
        const Scratch scratch;
        const QByteArray stored = contentOf(dataPath("stored/v1/last-work.json"));
        scratch.write("last-work.json", stored);
        WindowDriver ui(scratch);
        ui.window().beginDemo();
        work(ui, {});
        ui.window().close();
        QVERIFY(!QFile::exists(scratch.path("settings.json")));
        QCOMPARE(contentOf(scratch.path("last-work.json")), stored);
    }

    void aChannelThatTheUserNeverChoseDoesNotCarryOver() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(":/samples/rocket.jpg");
        const Image grey = ui.picture();
        ui.open(dataPath("work/channels.ome.tif"));
        ui.open(":/samples/rocket.jpg");
        VERIFY_SAME_PIXELS(ui.picture(), grey);
    }

    void eachDepthKeepsItsThreshAndUndoCrossesFiles() {
        const Scratch scratch;
        const Scratch folder;
        folder.save("b.png", randomImage({30, 20, 1, Depth::U16}));
        folder.save("c.png", randomImage({30, 20}));
        WindowDriver ui(scratch);
        ui.open(folder.save("a.png", randomImage({30, 20})));
        const double untouched = ui.params().thresh;
        ui.type("Thresh", "40");
        ui.press(QKeySequence("Alt+Right"));
        VERIFY_CONTAINS(ui.card("b.png"), "2 of 3");
        ui.type("Thresh", "9000");
        ui.press(QKeySequence("Alt+Right"));
        QCOMPARE(ui.params().thresh, 40);
        ui.press(QKeySequence("Alt+Left"));
        QCOMPARE(ui.params().thresh, 9000);
        ui.press(QKeySequence("Alt+Right"));
        ui.press(QKeySequence("Ctrl+Z"));
        QCOMPARE(ui.params().thresh, 40);
        ui.press(QKeySequence("Ctrl+Z"));
        QCOMPARE(ui.params().thresh, untouched);
    }

    void everyDialogStartsBesideTheImage() {
        const Scratch scratch;
        const Scratch folder;
        WindowDriver ui(scratch);
        ui.open(folder.save("a.png", randomImage({30, 20})));
        for (const char* item : {"Open…", "Save result as…", "Save the recipe as…", "An image file…"}) {
            QString shown;
            QTimer closer;
            connect(&closer, &QTimer::timeout, &closer, [&] {
                if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                    shown = dialog->directory().path();
                    dialog->reject();
                }
            });
            closer.start(10);
            ui.trigger(item);
            QVERIFY2(shown == folder.path(), item);
        }
    }
};

REGISTER_SUITE(LastWorkTest);

} // namespace umatscope::test

#include "LastWorkTest.moc"
