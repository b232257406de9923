#include "engine/base/ScopeExit.h"
#include "gui/core/Format.h"
#include "gui/image/controls/UserKernelPanel.h"
#include "gui/kernel/CodeEditor.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"
#include "tests/support/WindowDriver.h"

#include <QAbstractButton>
#include <QListWidget>
#include <QTableView>
#include <QThread>

namespace umatscope::test {

class DebuggerTest : public QObject {
    Q_OBJECT

    Scratch m_files;
    const Image m_image = randomImage({100, 70});
    const QString m_file = m_files.save("noise.png", m_image);

    static void rest(WindowDriver& ui) {
        ui.settle();
        waitUntil([&] { return !ui.window().models().debugger.isBusy(); });
    }

    void openWith(WindowDriver& ui, const QString& kernel) const {
        ui.open(m_file);
        ui.trigger("Kernel");
        ui.window().models().kernel.open(toPath(dataPath("kernels/" + kernel)));
        rest(ui);
    }

    static QString problems(WindowDriver& ui) {
        QStringList rows;
        for (const QListWidgetItem* item : ui.find<QListWidget>("Problems").findItems("", Qt::MatchContains))
            rows << item->text();
        return rows.join('\n');
    }

    static void edit(WindowDriver& ui, const QString& from, const QString& to) {
        auto& editor = ui.find<CodeEditor>("Kernel source");
        editor.replaceText(editor.toPlainText().replace(from, to));
        ui.press(QKeySequence("Ctrl+Return"));
        rest(ui);
    }

private slots:
    void theQuickCheckSeesTheMistakeAndCheckMarksItsLineAndItsPixels() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        openWith(ui, "one-column-too-far.cl");
        VERIFY_CONTAINS(problems(ui), "beyond the ends of the rows");
        ui.click("Check");
        rest(ui);
        VERIFY_CONTAINS(
            problems(ui),
            "Error in line 9: It writes outside dst, an image of 100 x 70 (work-item 100, 0; 70 times in all).");
        ui.press(QKeySequence("F4"));
        ui.press(QKeySequence("F4"));
        rest(ui);
        QCOMPARE(ui.window().models().debugger.followed()->item, (WorkItem{100, 1, 0}));
        VERIFY_CONTAINS(ui.find<CodeEditor>("Kernel source").noteAt(9), "! It writes outside dst");
        ui.press(Qt::Key_Escape);
        QCOMPARE(ui.find<CodeEditor>("Kernel source").extraSelections().at(0).cursor.blockNumber(), 8);
        const Image shown = ui.shownPixels();
        QCOMPARE_GT(shown.at(99, 40, 0), shown.at(99, 40, 1));
        QCOMPARE(shown.at(90, 40, 0), shown.at(90, 40, 1));
        edit(ui, "x > cols", "x >= cols");
        VERIFY_CONTAINS(problems(ui), "No problems so far");
        ui.press(QKeySequence("F6"));
        rest(ui);
        QVERIFY2(problems(ui).startsWith("No problems in all "), qPrintable(problems(ui)));
        ui.type("gain", "0");
        rest(ui);
        VERIFY_CONTAINS(problems(ui), "have changed since the last check");
    }

    void aCheckThatIsStoppedOrWhoseTextIsReplacedLeavesNoError() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        for (const char* key : {"Ctrl+.", "Ctrl+B"}) {
            openWith(ui, "one-column-too-far.cl");
            // The check waits behind this job until the key has been pressed.
            std::atomic<bool> isPressed = false;
            ui.window().models().workbench.worker().post({[&](Engine&) {
                while (!isPressed)
                    QThread::msleep(1);
                return nullptr;
            }});
            ui.window().models().debugger.check();
            QTest::keySequence(&ui.window(), QKeySequence(key));
            isPressed = true;
            rest(ui);
            QCOMPARE(ui.window().models().debugger.search(), Debugger::Search::QuickCheck);
            QVERIFY2(!problems(ui).contains("stopped"), qPrintable(problems(ui)));
        }
    }

    void checkRunsAnEditAndF4ReachesAReadBeyondAPackedRow() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        openWith(ui, "one-column-too-far.cl");
        ui.find<CodeEditor>("Kernel source")
            .replaceText("kernel void k(global const uchar* src, global uchar* dst, int width, int height) {\n"
                         "    const int x = get_global_id(0), y = get_global_id(1), right = x + 1;\n"
                         "    if (x < width && y < height) dst[y * width + x] = y < height - 1 ? src[y * width + "
                         "right] : 0;\n}");
        ui.click("Check");
        rest(ui);
        QVERIFY(ui.window().models().kernel.isInChain());
        VERIFY_CONTAINS(problems(ui), "line 3: It reads beyond the end of a row of src");
        ui.press(QKeySequence("F4"));
        rest(ui);
        VERIFY_CONTAINS(ui.find<CodeEditor>("Kernel source").noteAt(2), "right = 100");
    }

    void theCostsStandBesideTheLinesAndGoWithAnEdit() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        openWith(ui, "hard-to-watch.cl");
        auto& editor = ui.find<CodeEditor>("Kernel source");
        ui.click("Cost");
        waitUntil([&] { return !editor.noteAt(30).isEmpty(); });
        VERIFY_CONTAINS(editor.noteAt(41), "writes 0.87 B, neighbours 1 B apart");
        VERIFY_CONTAINS(ui.label("kernel time"), "s");
        const auto dimmedLines = [&] {
            QList<int> lines;
            for (const QTextEdit::ExtraSelection& mark : editor.extraSelections()) {
                if (mark.format.hasProperty(QTextFormat::ForegroundBrush))
                    lines << mark.cursor.blockNumber() + 1;
            }
            return lines;
        };
        QCOMPARE(dimmedLines(), QList{8});
        editor.insertPlainText("\n");
        QCOMPARE(editor.noteAt(30), "");
        QVERIFY(dimmedLines().isEmpty());
    }

    void aClickedPixelsValuesStandBesideTheLinesAndFollowTheSliders() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        openWith(ui, "ignores-offsets.cl");
        auto& editor = ui.find<CodeEditor>("Kernel source");
        QTest::mouseClick(&ui.view(), Qt::LeftButton, {}, ui.view().positionOf({30, 40}).toPoint());
        rest(ui);
        QCOMPARE(editor.noteAt(5), "x = 30   y = 40");
        QCOMPARE(editor.noteAt(9), "dst[…] = " + QString::number(ui.picture().at(30, 40)));
        ui.type("gain", "0");
        rest(ui);
        QCOMPARE(editor.noteAt(9), "dst[…] = 0");
        ui.press(Qt::Key_Escape);
        QCOMPARE(editor.noteAt(5), "");
    }

    void pointingAtANameShowsItInEveryWorkItem() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        openWith(ui, "ignores-offsets.cl");
        const Image result = ui.shownPixels();
        const Debugger& debugger = ui.window().models().debugger;
        ui.click("Probe");
        ui.find<CodeEditor>("Kernel source").goTo(5, 9);
        waitUntil([&] { return debugger.probeText({}).contains("black"); });
        QCOMPARE(debugger.probeText({}), "x after line 5: black is 0, white 99");
        QCOMPARE(debugger.probeText(QPoint(12, 3)), "x after line 5 is 12");
        QCOMPARE(ui.shownPixels().at(66, 60), 170);
        ui.click("Probe");
        VERIFY_SAME_PIXELS(ui.shownPixels(), result);
    }

    void buffersAndFurtherSourcesHaveTheirPlaces() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        openWith(ui, "histogram.cl");
        auto& table = ui.find<QTableView>("Entries of the buffer");
        QVERIFY(table.isVisible());
        QCOMPARE(table.model()->index(77, 1).data().toInt(), samplesOf(m_image).count(77));
        openWith(ui, "two-inputs.cl");
        QVERIFY(!table.isVisible());
        ui.window().findChild<UserKernelPanel*>()->setSource("b",
                                                             toPath(m_files.save("black.png", Image(m_image.shape()))));
        edit(ui, "abs_diff", "max");
        VERIFY_SAME_PIXELS(ui.picture(), m_image);
        VERIFY_CONTAINS(ui.find<QAbstractButton>("Source b").text(), "black.png");
    }

    void anEditIsSwappedIntoTheRunningProgramAndTakenOutAgain() {
        WatchOrder order{{}, "/"};
        for (const QString& word : watchedCommand({"plain", "w"}))
            order.command.push_back(word.toStdString());
        const Scratch scratch;
        WindowDriver ui(scratch);
        ProgramPanel& program = ui.window().desk().program();
        program.adopt(Watch::start(order));
        waitUntil([&] { return program.inspection()->frames().all.size() > 3; });
        const auto& events = program.watch()->events();
        program.capture(std::find_if(events.begin(), events.end(),
                                     [](const Event& event) { return event.kind == Event::Kind::Launch; }) -
                            events.begin(),
                        toPath(m_files.path("a.umscapture")));
        const ScopeExit stop([&] { program.watch()->stop(); });
        QString printed;
        connect(program.watch(), &Watch::printed, this, [&](const QString& text) { printed += text; });
        waitUntil([&] {
            return ui.label("swap state").contains("can crash it") && program.inspection()->frames().all.size() > 20;
        });

        edit(ui, "= gain;", "= gain * bias;");
        waitUntil([&] { return printed.contains("now -4.5") && ui.label("swap gain").contains("→"); });
        edit(ui, "* bias;", "* oops;");
        VERIFY_CONTAINS(problems(ui), "oops");
        VERIFY_CONTAINS(ui.label("swap state"), "Your kernel runs inside");
        ui.click("Restore the original");
        waitUntil([&] { return printed.count("now") == 3; });
        QCOMPARE(printed.simplified(), "now 1.5 now -4.5 now 1.5");
        QCOMPARE(std::ranges::count(program.inspection()->findings(), Finding::Kind::Recompile, &Finding::kind), 0);
    }
};

REGISTER_SUITE(DebuggerTest);

} // namespace umatscope::test

#include "DebuggerTest.moc"
