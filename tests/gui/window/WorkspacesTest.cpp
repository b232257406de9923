#include "gui/cache/ComparisonPanel.h"
#include "gui/core/text/ProgramText.h"
#include "gui/history/HistoryChart.h"
#include "gui/look/controls/MarkedSlider.h"
#include "gui/tune/HeatMap.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QtWidgets>

namespace umatscope::test {

class WorkspacesTest : public QObject {
    Q_OBJECT

    static void waitForMarks(WindowDriver& ui, const char* slider, const QList<int>& marks) {
        waitUntil([&] { return ui.find<MarkedSlider>(slider).marks() == marks; });
    }

private slots:
    void aBarShowsItsReport() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(defaultSample);
        ui.press(Qt::Key_Right);
        ui.type("Local", "9999x9");
        QCOMPARE(ui.label("verdict"), "Failed");
        ui.press(QKeySequence("Alt+6"));
        auto& chart = ui.find<HistoryChart>("History chart");
        const auto reportOf = [&](std::size_t bar) {
            QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.slotOf(bar).center().toPoint());
            return ui.find<QPlainTextEdit>("Selected run").toPlainText();
        };
        VERIFY_CONTAINS(reportOf(0), "Compiled, first use");
        VERIFY_CONTAINS(reportOf(1), "thresh\t101");
        VERIFY_CONTAINS(reportOf(2), "Failed: cannot run the kernel threshold with local size 9999 x 9");
        VERIFY_CONTAINS(ui.label("totals"), "3 runs. Compiling took");
        ui.click("Reset");
        QCOMPARE(ui.banner(), "");
        QVERIFY(ui.matchesHost());
    }

    void theCacheSheetControlsEachLevel() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(defaultSample);
        ui.type("Stride", "4");
        waitForMarks(ui, "Stride", {0, 3});
        waitForMarks(ui, "Type", {0});
        ui.trigger("Cache");
        auto& table = ui.find<QTreeWidget>("Programs");
        waitUntil([&] { return table.findItems("threshold", Qt::MatchExactly).size() == 2; });
        waitUntil([&] { return table.topLevelItem(0)->text(7) == "memory, disk"; });
        table.setCurrentItem(table.findItems("STRIDE_SIZE=1", Qt::MatchContains, 1).first());
        waitUntil([&] {
            return ui.find<QPlainTextEdit>("Program source").toPlainText().contains("__kernel void threshold");
        });
        ui.trigger("Clear the selected program");
        waitForMarks(ui, "Stride", {3});

        const auto verdictAfter = [&](const QString& button) {
            button.startsWith("Clear") ? ui.trigger(button) : ui.click(button);
            ui.trigger("Run again");
            return ui.label("verdict");
        };
        QCOMPARE(verdictAfter("Clear memory"), "Disk hit");
        QCOMPARE(verdictAfter("Memory"), "Disk hit");
        QCOMPARE(verdictAfter("Disk"), "Compiled");
        QCOMPARE(verdictAfter("Driver's cache"), "Compiled");
        QCOMPARE(verdictAfter("Disk"), "Disk hit");
        QCOMPARE(verdictAfter("Clear disk"), "Compiled");
        QCOMPARE(verdictAfter("Memory"), "Memory hit");
        QVERIFY(ui.matchesHost());
        QCOMPARE(binaryText(std::string("ld.u8\n\0", 7)), "ld.u8\n");
        VERIFY_CONTAINS(binaryText(std::string("a\0b", 3)), "not text");
    }

    void buildsVariantsAheadAndComparesLevels() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(defaultSample);
        ui.trigger("Cache");
        ui.click("Build all variants");
        waitForMarks(ui, "Type", {0, 1, 2, 3, 4});
        QCOMPARE(ui.find<QProgressBar>("Variants built").maximum(), 80);
        ui.click("Cancel building");
        ui.type("Type", "trunc");
        QCOMPARE(ui.report().counts, (CacheCounts{1, 0, 1}));
        QVERIFY(!ui.report().kernel()->launch.hidCompile);

        ui.find<QTabBar>("Program details").setCurrentIndex(4);
        waitUntil([&] { return ui.find<ComparisonPanel>("Cache levels").comparison().levels.size() == 4; });
    }

    void tunesWhileTheSlidersWork() {
        const Scratch scratch;
        {
            WindowDriver ui(scratch);
            const TuningControl& tuning = ui.window().models().tuning;
            ui.open(defaultSample);
            ui.trigger("Tune");
            ui.click("Start tuning");
            waitUntil([&] { return tuning.report() && tuning.report()->sweep.candidates().size() >= 2; });
            ui.trigger("Image");
            ui.press(Qt::Key_Right);
            QVERIFY(tuning.isRunning());
            QCOMPARE(ui.reason(), "only thresh changed");
            QVERIFY(ui.matchesHost());
            waitUntil([&] { return !tuning.isRunning(); });
            ui.settle();
            QCOMPARE(valuesOf(ui.launch()), tuning.report()->sweep.winner()->config);

            QVERIFY(std::ranges::any_of(ui.window().models().history.events(), [](const Event& event) {
                return event.purpose == Purpose::Background && event.origin == Origin::Compiled;
            }));
            ui.trigger("Tune");
            auto& map = ui.find<HeatMap>("Heat map");
            QCOMPARE(map.findItems("★", Qt::MatchContains).size(), 1);
            QVERIFY(tuning.report()->openCv.value().ok() && !tuning.report()->openCv->config.has("local-size"));
            QTest::mouseClick(map.viewport(), Qt::LeftButton, {}, map.visualItemRect(map.item(2, 1)).center());
            ui.settle();
            VERIFY_CONTAINS(ui.facts("Build options"), QRegularExpression(R"(\bT=(\w+ → )?uchar4\n)"));
            QCOMPARE(ui.launch().stride, 2);
        }
        WindowDriver ui(scratch);
        ui.open(defaultSample);
        QCOMPARE(ui.label("launch source"), "tuned");
        ui.trigger("Tune");
        ui.click("Forget");
        QCOMPARE(ui.report().launchSource, LaunchSource::Default);
    }

    void closingTheSheetGivesTheRoomBack() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(defaultSample);
        const int height = ui.view().height();
        ui.trigger("Cache");
        QCOMPARE_LT(ui.view().height(), height - 100);
        ui.press(QKeySequence("Alt+7"));
        QCOMPARE(ui.view().height(), height);
    }

    void theTourHasFiveSteps() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(defaultSample);
        ui.workbench().messages().notify("A notice takes room too.");
        ui.trigger("Tour of the cache");
        ui.click("Next");
        QCOMPARE(QApplication::focusWidget(), &ui.find<QSlider>("Stride"));
        for (int i = 0; i < 3; ++i)
            ui.click("Next");
        VERIFY_CONTAINS(ui.label("tour title"), "5 of 5");
        QVERIFY(ui.find<HeatMap>("Heat map").isVisible());
        ui.click("Back");
        ui.click("End tour");
        QVERIFY(!ui.find<QWidget>("Sheet").isVisible());
        ui.trigger("History");
        ui.open(":/samples/moving");
        QCOMPARE(ui.window().size(), QSize(1280, 720));
    }
};

REGISTER_SUITE(WorkspacesTest);

} // namespace umatscope::test

#include "WorkspacesTest.moc"
