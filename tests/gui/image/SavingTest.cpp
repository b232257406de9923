#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QtWidgets>

namespace umatscope::test {

class SavingTest : public QObject {
    Q_OBJECT

    const Image m_first = randomImage({300, 200}, 1);

    static void finishSaves(WindowDriver& ui) {
        waitUntil([&] { return !ui.window().files().saver().isSaving(); });
        ui.settle();
    }

private slots:
    void eachSaveKeepsTheImageAndSettingsOfItsMoment() {
        const Scratch scratch;
        const QString first = scratch.save("a.png", m_first);
        const QString second = scratch.save("b.png", randomImage({40, 30}, 2));
        const QByteArray original = contentOf(first);
        WindowDriver ui(scratch);
        ui.open(first);
        // No event is handled meanwhile, so all of this happens during the first run.
        for (const int thresh : {30, 200}) {
            ui.workbench().set("thresh", 1.0 * thresh);
            ui.save(scratch.path(QString("at-%1.tif").arg(thresh)));
        }
        Saver& saver = ui.window().files().saver();
        const Saver::Order late = saver.order().value();
        ui.open(second);
        saver.save(late, toPath(scratch.path("late.tif")));
        saver.save(late, toPath(first));
        finishSaves(ui);

        VERIFY_SAME_PIXELS(readImage(scratch.path("at-30.tif")).image, openCvThreshold(m_first, {.thresh = 30}));
        for (const char* name : {"at-200.tif", "late.tif"})
            VERIFY_SAME_PIXELS(readImage(scratch.path(name)).image, openCvThreshold(m_first, {.thresh = 200}));
        QCOMPARE(contentOf(first), original);
        VERIFY_CONTAINS(ui.banner(), "not overwrite the open image");
        QCOMPARE(ui.picture().width(), 40);
        QVERIFY(ui.matchesHost());
    }

    void aShortcutTakesWhatIsBeingTyped() {
        const Scratch scratch;
        const QString stack = dataPath("forms/five-pages.tif");
        WindowDriver ui(scratch);
        ui.open(stack);
        ui.type("Thresh", "100");
        int page = 1;
        for (const auto& [field, text] : {std::pair{"Thresh value", "9000"}, {"Page", "3"}}) {
            const QString saved = scratch.path(QString(text) + ".tif");
            QTimer answer;
            connect(&answer, &QTimer::timeout, [&] {
                if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                    dialog->findChild<QLineEdit*>("fileNameEdit")->setText(saved);
                    static_cast<QDialog*>(dialog)->accept();
                }
            });
            answer.start(20);
            ui.window().activateWindow();
            waitUntil([&] { return ui.window().isActiveWindow(); });
            ui.find<QWidget>(field).setFocus();
            ui.press(QKeySequence::SelectAll);
            QTest::keyClicks(QApplication::focusWidget(), text);
            ui.press(QKeySequence("Ctrl+S"));
            waitUntil([&] { return QFile::exists(saved); });
            VERIFY_SAME_PIXELS(readImage(saved).image, openCvThreshold(readImage(stack, std::exchange(page, 3)).image,
                                                                       {.thresh = 9000, .maxval = 65535}));
        }
    }

    void theWindowClosesOnlyAfterItsSaves() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(scratch.save("a.png", m_first));
        ui.save(scratch.path("out.png"));
        QVERIFY(!ui.window().close());
        waitUntil([&] { return !ui.window().isVisible(); });
        VERIFY_SAME_PIXELS(readImage(scratch.path("out.png")).image, openCvThreshold(m_first, {}));
    }

    void aStaleResultIsNotCopied() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(scratch.save("one-peak.png", rowImage(Depth::U8, {1, 2, 2, 3})));
        QApplication::clipboard()->setText("before");
        ui.chooseMethod("Minimum");
        ui.press(QKeySequence("Ctrl+C"));
        VERIFY_CONTAINS(ui.banner(), "Nothing was copied");
        QCOMPARE(QApplication::clipboard()->text(), "before");
    }

    void theSystemResolvesLinksAndDots() {
        const Scratch scratch;
        const QString scan = scratch.save("disk/scan.png", m_first);
        scratch.save("work/scan.png", randomImage({5, 5}));
        QVERIFY(QDir().mkdir(scratch.path("disk/results")));
        std::filesystem::create_symlink("../disk/results", toPath(scratch.path("work/results")));
        std::filesystem::create_symlink("../scan.png", toPath(scratch.path("disk/results/latest.png")));

        VERIFY_CONTAINS(runUmatscope({"run", scan, "-o", scratch.path("work/results/latest.png")}).err,
                        "will not overwrite");
        WindowDriver ui(scratch);
        ui.open(scratch.path("work/results/../scan.png"));
        VERIFY_SAME_PIXELS(ui.workbench().document().source.image, m_first);
        ui.save(scratch.path("work/results/latest.png"));
        finishSaves(ui);
        VERIFY_CONTAINS(ui.banner(), "not overwrite the open image");
        VERIFY_SAME_PIXELS(readImage(scan).image, m_first);
    }

    void aBatchWritesOddNamesInsideItsFolder() {
        const Scratch scratch;
        scratch.save("in.png", m_first);
        const QString prepare =
            "cd '" + scratch.path() +
            R"sh('; odd=$(printf 'gr\366\337e.png'); for name in :d.png .png "$odd"; do cp in.png "$name"; set -- "$@" "$name"; done)sh";
        QCOMPARE(runUmatscopeAfter(prepare, {"run", "--device", "host", "-o", "out"}).status, 0);
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(toPath(scratch.path("out"))))
            names.insert(entry.path().filename().string());
        QCOMPARE(names, (std::set<std::string>{":d.png", ".png.png", "gr\366\337e.png"}));

        WindowDriver ui(scratch);
        ui.window().open(toPath(scratch.path()) / "gr\366\337e.png");
        ui.settle();
        VERIFY_SAME_PIXELS(ui.workbench().document().source.image, m_first);
    }
};

REGISTER_SUITE(SavingTest);

} // namespace umatscope::test

#include "SavingTest.moc"
