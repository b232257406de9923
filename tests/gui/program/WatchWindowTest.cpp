#include "engine/watch/Replacing.h"
#include "gui/core/Format.h"
#include "gui/core/text/WatchText.h"
#include "gui/image/strip/StepCard.h"
#include "gui/image/view/ImageView.h"
#include "gui/look/Banner.h"
#include "gui/look/FactList.h"
#include "gui/program/ProgramPanel.h"
#include "gui/program/WatchDialog.h"
#include "gui/program/calls/Timeline.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"
#include "tests/support/WindowDriver.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QListWidget>
#include <QtWidgets>

#include <csignal>

namespace umatscope::test {

class WatchWindowTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    static void complete(ProgramPanel& window) {
        window.show();
        waitUntil([&] { return window.watch()->isComplete(); });
    }

    static QStringList findingsIn(const QWidget& window) {
        QStringList texts;
        for (const QListWidgetItem* card : findIn<QListWidget>(window, "Findings").findItems("", Qt::MatchContains))
            texts << card->text();
        return texts;
    }

    static void click(QWidget& window, const QString& text) {
        for (QAbstractButton* button : window.findChildren<QAbstractButton*>()) {
            if (button->text().remove('&') == text) {
                button->click();
                return;
            }
        }
        throw Error("no button " + text.toStdString());
    }

private slots:
    void theFileMenuWatchesAProgramAndExplainsIt() {
        WindowDriver driver(m_scratch);
        driver.trigger("Watch a program…");
        auto* dialog = driver.window().findChild<WatchDialog*>();
        findIn<QLineEdit>(*dialog, "Command").setText(watchedCommandText(orderOf(watchedCommand({"sizes"})).command));
        dialog->findChild<QCheckBox*>()->setChecked(true);
        click(*dialog, "Watch");
        ProgramPanel& window = driver.window().desk().program();
        QVERIFY(window.isVisible());
        const QAbstractItemModelTester tester(findIn<QTableView>(window, "Calls").model());
        complete(window);
        VERIFY_CONTAINS(findIn<QLabel>(window, "state").text(), "It ended with status 0");
        VERIFY_CONTAINS(findingsIn(window).join('\n'), "cv::adaptiveThreshold ran on the CPU");
        QVERIFY(!findIn<QTreeWidget>(window, "Lines").findItems("cv::threshold", Qt::MatchExactly, 1).isEmpty());
        QVERIFY(findIn<QPlainTextEdit>(window, "Program output")
                    .toPlainText()
                    .contains(QRegularExpression(R"(\d{6}\n\d{6})")));

        driver.trigger("Filter");
        findIn<QLineEdit>(window, "Filter").setText("cv::THRESHOLD launch compiled");
        auto& calls = findIn<QTableView>(window, "Calls");
        QVERIFY(calls.isVisible());
        QCOMPARE(calls.model()->rowCount(), 2);
        auto& timeline = findIn<Timeline>(window, "Timeline");
        QTest::mouseClick(&timeline, Qt::LeftButton, {},
                          timeline.placeOf(static_cast<CallList*>(calls.model())->eventAt(1)));
        QCOMPARE(calls.currentIndex().row(), 1);
        QCOMPARE(findIn<QLabel>(window, "verdict").text(), "Compiled");
        VERIFY_CONTAINS(findIn<QLabel>(window, "reason").text(), "→ uchar");
        VERIFY_CONTAINS(findIn<FactList>(window, "Build options").text(), QRegularExpression("T=uchar\\d+ → uchar"));
        VERIFY_CONTAINS(findIn<FactList>(window, "Arguments").text(), "cols 1001");
        VERIFY_CONTAINS(findIn<FactList>(window, "Launch").text(), "the driver's choice");
        driver.click("Page Programs");
        VERIFY_CONTAINS(findIn<QPlainTextEdit>(window, "Program source").toPlainText(), "void threshold");

        window.saveRecord(toPath(m_scratch.path("kept.jsonl")));
        window.exportTraceTo(toPath(m_scratch.path("trace.json")));
        waitUntil([&] { return QFile::exists(m_scratch.path("trace.json")); });
        const auto events = std::ssize(window.watch()->events());
        QCOMPARE(recordLines(m_scratch.path("kept.jsonl")).size(), events);
        driver.trigger("Image");
        driver.window().open(toPath(m_scratch.path("kept.jsonl")));
        complete(window);
        QCOMPARE(std::ssize(window.watch()->events()), events);
    }

    void aFindingLeadsToItsCallItsPictureAndTheNextRun() {
        const QByteArray source = contentOf(dataPath("programs/ramp.py"));
        const QString script =
            m_scratch.write("edited.py", QByteArray(source).replace("cv2.THRESH_BINARY", "cv2.THRESH_OTSU"));
        WindowDriver ui(m_scratch);
        ProgramPanel& window = ui.window().desk().program();
        window.adopt(Watch::start(orderOf(pythonCommand({script}))));
        complete(window);
        VERIFY_CONTAINS(findIn<QLabel>(window, "state").text(), "4 frames");
        VERIFY_CONTAINS(findIn<QListWidget>(window, "Findings").selectedItems().at(0)->text(), "edited.py:12");
        QCOMPARE(findIn<QLabel>(window, "verdict").text(), "On the CPU");
        VERIFY_CONTAINS(findIn<QPlainTextEdit>(window, "Source line").toPlainText(), "12 _, mask = cv2.threshold(blue");
        VERIFY_CONTAINS(ui.card("threshold"), "line 12\nCPU");

        QTest::keyClick(&findIn<QWidget>(window, "Frames"), Qt::Key_Left);
        VERIFY_CONTAINS(ui.label("frame"), "frame 3,");
        ui.click("Page Picture");
        WatchOrder order = orderOf(pythonCommand({script}));
        order.snapshot = {3, m_scratch.path("third.umssnapshot").toStdString()};
        window.adopt(Watch::start(order));
        waitUntil([&] { return window.watch()->snapshot().frame == 3; });
        ui.click("extractChannel card");
        auto& view = findIn<ImageView>(window, "Picture of the call");
        const QPointF at = view.positionOf({10, 5});
        QMouseEvent move(QEvent::MouseMove, at, view.mapToGlobal(at), Qt::NoButton, Qt::NoButton, {});
        QApplication::sendEvent(&view, &move);
        QCOMPARE(ui.label("call cursor"), "x 10, y 5: BGR (30; 0; 0) → 30");
        QCOMPARE(view.grab().toImage().pixel(at.toPoint()), qRgb(30, 30, 30));
        ui.press(Qt::Key_2);
        QCOMPARE(view.grab().toImage().pixel(at.toPoint()), qRgb(0, 0, 30));

        m_scratch.write("edited.py", "\n\n" + source);
        ui.click("Run again");
        waitUntil([&] { return window.watch()->isComplete() && window.watch()->snapshot().frame == 0; });
        QCOMPARE(findingsIn(window).filter("ran on the CPU"), QStringList());
        VERIFY_CONTAINS(findIn<QLabel>(window, "state").text(), "The run before took");
        const QTreeWidgetItem* row =
            findIn<QTreeWidget>(window, "Lines").findItems("edited.py:14", Qt::MatchExactly).at(0);
        VERIFY_CONTAINS(row->text(1) + ' ' + row->text(4), QRegularExpression("cv2.threshold \\d"));

        ui.open(dataPath("stored/v1/frame.umssnapshot"));
        complete(window);
        QVERIFY(findIn<ImageView>(window, "Picture of the call").isVisible());
        QVERIFY(!findIn<StepCard>(window, "threshold card").thumbnail().isNull());
    }

    void aTriedEditStandsOnItsCardAndIsCopied() {
        WindowDriver ui(m_scratch);
        ui.open(dataPath("stored/v1/record-trials.jsonl"));
        ProgramPanel& window = ui.window().desk().program();
        complete(window);
        VERIFY_CONTAINS(findingsIn(window).value(0),
                        QRegularExpression(R"(^Saves .*\. 5  mask = numpy.roll\(dots, number, 1\)$)"));
        VERIFY_CONTAINS(ui.card("boundingRect"), "line 7, 12 ×");
        findIn<QListWidget>(window, "Findings").setFocus();
        ui.press(QKeySequence::Copy);
        QCOMPARE(QApplication::clipboard()->text(), "mask = numpy.roll(dots, number, 1)");
    }

    void callsShowLiveUntilStopAndRunAgainStartsAnew() {
        ProgramPanel window;
        window.adopt(Watch::start(orderOf(watchedCommand({"until", m_scratch.path("never")}))));
        window.show();
        waitUntil([&] { return findIn<QTableView>(window, "Calls").model()->rowCount() > 10; });
        QCOMPARE(findIn<QLabel>(window, "verdict").text(), "Memory hit");
        click(window, "Stop");
        complete(window);
        QCOMPARE(window.watch()->state().status, 128 + SIGTERM);
        VERIFY_CONTAINS(findIn<QLabel>(window, "state").text(), "It was stopped.");
        QCOMPARE(findingsIn(window).filter("Failed"), QStringList());
        m_scratch.write("never", "");
        click(window, "Run again");
        waitUntil([&] { return window.watch()->isComplete() && window.watch()->state().status == 0; });
        QCOMPARE(window.watch()->events().size(), std::size_t{4});
    }

    void runAgainKeepsTheReplacementAndReadsItsFileAnew() {
        const auto writing = [](int value) {
            return "kernel void a(global float* data, const float gain, BIAS bias, local int* scratch) "
                   "{ data[get_global_id(0)] = " +
                   QByteArray::number(value) + "; }";
        };
        ProgramPanel window;
        const auto printed = [&] {
            complete(window);
            return findIn<QPlainTextEdit>(window, "Program output").toPlainText();
        };
        const auto runAgain = [&] {
            click(window, "Run again");
            waitUntil([&] { return !window.watch()->isComplete(); });
            return printed();
        };
        WatchOrder order = orderOf(watchedCommand({"plain", "av"}));
        order.replacements = {{.kernel = "a"}};
        order.replacementFiles = {toPath(m_scratch.write("a.cl", writing(7)))};
        window.adopt(Watch::start(order));
        QCOMPARE(printed(), "7\n");
        m_scratch.write("a.cl", writing(8));
        QCOMPARE(runAgain(), "8\n");
        window.runWith(replacementOf("a", writing(9).toStdString()));
        QCOMPARE(printed(), "9\n");
        QCOMPARE(runAgain(), "9\n");
    }

    void aSecondStopKillsWhatIgnoresTheFirst() {
        ProgramPanel window;
        window.adopt(Watch::start(
            orderOf({"sh", "-c", R"(trap '' TERM; printf '\033[1m<b>ready</b>\r\n'; sleep 200 & sleep 200)"})));
        auto& output = findIn<QPlainTextEdit>(window, "Program output");
        waitUntil([&] { return !output.toPlainText().isEmpty(); });
        QCOMPARE(output.toPlainText(), "<b>ready</b>\n");
        click(window, "Stop");
        click(window, "Kill");
        complete(window);
        constexpr int killSignal = 9;
        QCOMPARE(window.watch()->state().status, 128 + killSignal);
    }

    void aClosedWindowLeavesTheProgramRunning() {
        auto watch = Watch::start(orderOf(watchedCommand({"until", m_scratch.path("go")})));
        waitUntil([&] { return !watch->events().empty(); });
        const Path folder = watch->state().record.parent_path();
        watch.reset();
        m_scratch.write("go", "");
        waitUntil([&] { return !exists(folder); });
        QVERIFY(QFile::exists(m_scratch.path("go.seen")));
    }

    void theCommandLinesWindowCanHangOrDie() {
        // The program freezes the window, prints more than any pipe holds, and then kills the window.
        const QString script = "folder=$(dirname $UMATSCOPE_WATCH_SPOOL); cd /proc; for p in [0-9]*; do "
                               "grep -qsaF WATCH_FOLDER=$folder $p/environ && w=$p; done; "
                               "kill -STOP $w; head -c 5000000 /dev/zero; echo own >&2; kill -KILL $w && exit 7";
        const Finished run = runWatch({"--window"}, {"sh", "-c", script + "; exit 1"});
        QCOMPARE(run.status, 7);
        VERIFY_CONTAINS(run.err, "own\n");
        const Finished blind =
            runWatch({"--window"}, {"echo", "ran"}, {"QT_QPA_PLATFORM=", "DISPLAY=", "WAYLAND_DISPLAY="});
        QCOMPARE(blind.status, 1);
        QCOMPARE(blind.out, "");
        VERIFY_CONTAINS(blind.err, "there is no display");
    }

    void failuresAreSaidInTheBanner() {
        ProgramPanel missing;
        missing.adopt(Watch::start(orderOf({"<i>nothing"})));
        complete(missing);
        VERIFY_CONTAINS(missing.findChild<Banner*>()->text(), "Cannot start <i>nothing");
        const QByteArray whole = contentOf(dataPath("stored/v1/record.jsonl"));
        ProgramPanel damaged;
        damaged.adopt(Watch::ofRecord(toPath(m_scratch.write("bad.jsonl", whole + "{]\n" + whole))));
        complete(damaged);
        VERIFY_CONTAINS(damaged.findChild<Banner*>()->text(), QString("line %1 cannot").arg(whole.count('\n') + 1));
        QCOMPARE(std::ssize(damaged.watch()->events()), whole.count('\n'));
    }
};

REGISTER_SUITE(WatchWindowTest);

} // namespace umatscope::test

#include "WatchWindowTest.moc"
