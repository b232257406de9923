#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QFile>

namespace umatscope::test {

class InterruptionTest : public QObject {
    Q_OBJECT

private slots:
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
