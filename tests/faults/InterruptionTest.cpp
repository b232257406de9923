#include "gui/image/controls/MethodPanel.h"
#include "gui/look/BusyIndicator.h"
#include "tests/support/Cli.h"
#include "tests/support/Native.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QFile>

#include <csignal>

namespace umatscope::test {

class InterruptionTest : public QObject {
    Q_OBJECT

    /// Starts a run that takes many minutes on a CPU and seconds on a large GPU.
    static void startEndlessRun(WindowDriver& ui, const Scratch& scratch) {
        ui.chooseMethod("Manual");
        ui.open(scratch.save("wide.pgm", randomImage({32'000, 1500})));
        ui.workbench().edit([](Recipe& recipe) {
            recipe.chain = chainOf({{"local", "gaussian"}, {"window", 63'001.0}});
        });
        QTest::qWait(300);
        waitUntil([&] { return !ui.workbench().activity().startsWith("Compiling"); });
    }

private slots:
    void longWorkEndsOnStopOnANewerRequestAndOnQuit() {
        for (const char* device : {"", "host"}) {
            const Scratch scratch;
            WindowDriver ui(scratch, {.device = device});
            startEndlessRun(ui, scratch);
            waitUntil([&] { return ui.window().findChild<BusyIndicator*>()->isVisible(); });
            ui.press(QKeySequence("Ctrl+."));
            VERIFY_CONTAINS(ui.banner(), "stopped");
            QVERIFY(ui.workbench().runs().isStale());

            startEndlessRun(ui, scratch);
            ui.chooseMethod("Manual");
            QCOMPARE(ui.banner(), "");
            QVERIFY(ui.matchesHost());

            startEndlessRun(ui, scratch);
            QVERIFY(ui.window().close());
        }
    }

    void aSaveKeepsItsRunUntilStopEndsBoth() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        startEndlessRun(ui, scratch);
        ui.save(scratch.path("out.png"));
        ui.workbench().set("local", {});
        QTest::qWait(600);
        // Had the newer request ended the run, the save would have begun its own.
        VERIFY_CONTAINS(ui.workbench().activity(), "Running");
        emit ui.window().findChild<MethodPanel*>()->galleryWanted();
        QWidget* dialog = QApplication::activeModalWidget();
        dialog->activateWindow();
        waitUntil([&] { return dialog->isActiveWindow(); });
        QTest::keySequence(dialog, QKeySequence("Ctrl+."));
        ui.settle();
        VERIFY_CONTAINS(ui.banner(), "out.png: the run was stopped");
        QVERIFY(!QFile::exists(scratch.path("out.png")));
    }

    void aBusyDeviceNeverShowsOneViewForAnother() {
        qputenv("UMATSCOPE_FRAMES", "device");
        const auto restore = qScopeGuard([] { qunsetenv("UMATSCOPE_FRAMES"); });
        const Scratch scratch;
        WindowDriver ui(scratch);
        startEndlessRun(ui, scratch);
        Viewer& viewer = ui.workbench().viewer();
        viewer.setMode(ViewMode::Original);
        waitUntil([&] { return viewer.frame().view.mode == ViewMode::Original; });
        viewer.setMode(ViewMode::Tint);
        waitUntil([&] { return viewer.isBehind(); });
        QVERIFY(!ui.workbench().isSettled());
        ui.press(QKeySequence("Ctrl+."));
        waitUntil([&] { return viewer.frame().view.mode == ViewMode::Tint; });
    }

    void anInterruptedComparisonLeavesNoFolder() {
        const Scratch scratch;
        QProcess process;
        start(process, umatscopePath(), {"cache", "compare"}, {"TMPDIR=" + scratch.path(), "TMP=" + scratch.path()});
        waitUntil([&] { return !QDir(scratch.path()).isEmpty(); });
        sendSignal(process, SIGTERM);
        QCOMPARE(finish(process).status, -1);
        QCOMPARE(QDir(scratch.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot), QStringList());
    }

    void interrupts_data() {
        QTest::addColumn<bool>("sweeps");
        QTest::addColumn<QString>("action");
        for (const bool sweeps : {false, true}) {
            for (const char* action : {"device", "image", "quit"})
                QTest::addRow("%s during a %s", action, sweeps ? "sweep" : "compile") << sweeps << action;
        }
    }

    void interrupts() {
        QFETCH(bool, sweeps);
        QFETCH(QString, action);
        const Scratch scratch;
        {
            WindowDriver ui(scratch);
            TuningControl& tuning = ui.window().models().tuning;
            ui.open(defaultSample);
            if (sweeps)
                tuning.start(Search::FullGrid);
            else
                ui.workbench().set("stride", 5.0);
            waitUntil([&] { return ui.workbench().activity().startsWith("Compiling"); });

            if (action == "quit") {
                QVERIFY(ui.window().close());
            } else {
                action == "device" ? ui.choose("Device", "Host") : ui.open(dataPath("forms/grey16.png"));
                QVERIFY(!tuning.isRunning());
                QCOMPARE(ui.report().kernel() != nullptr, action == "image");
                QVERIFY(ui.matchesHost());
                QCOMPARE(ui.banner(), "");
            }
        }
        QVERIFY(!QFile::exists(scratch.path("cache/tuning.tsv")));
        for (const ProgramInfo& entry : BinaryStore(scratch.storage().programFolder).list())
            QVERIFY(entry.fault.empty());
    }
};

REGISTER_SUITE(InterruptionTest);

} // namespace umatscope::test

#include "InterruptionTest.moc"
