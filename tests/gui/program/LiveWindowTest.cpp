#include "tests/support/LiveWindow.h"
#include "gui/image/strip/StepCard.h"
#include "gui/image/view/ImageView.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

#include <QtWidgets>

namespace umatscope::test {

class LiveWindowTest : public QObject {
    Q_OBJECT

    static QStringList playing(const Scratch& scratch) {
        const QString script = scratch.write("playing.py", contentOf(dataPath("programs/playing.py")));
        scratch.write("results", "");
        return pythonCommand({script, scratch.path()});
    }

    /// Each of playing.py's frames as its number and the count of set pixels in a row.
    static QStringList resultsIn(const Scratch& scratch) {
        return QString(contentOf(scratch.path("results"))).split('\n', Qt::SkipEmptyParts);
    }

    static void awaitResult(const Scratch& scratch, const QString& count) {
        const qsizetype seen = resultsIn(scratch).size();
        waitUntil([&] { return !resultsIn(scratch).mid(seen).filter(' ' + count).isEmpty(); });
    }

    static QString cursorAt(LiveWindow& ui, QPoint pixel) {
        auto& view = ui.find<ImageView>("Picture of the call");
        const QPointF at = view.positionOf(pixel);
        QMouseEvent move(QEvent::MouseMove, at, view.mapToGlobal(at), Qt::NoButton, Qt::NoButton, {});
        QApplication::sendEvent(&view, &move);
        return ui.label("call cursor");
    }

private slots:
    void aSliderSteersARunningProgramUntilTheWindowCloses() {
        const Scratch scratch;
        {
            LiveWindow ui(scratch, playing(scratch));
            awaitResult(scratch, "48");
            ui.select("cv2.threshold");
            ui.awaitMeasure(48 / 64.0);
            ui.type("thresh", "126");
            ui.awaitMeasure(32 / 64.0);
            ui.awaitLabel("effect of the move", "Memory hit");
            awaitResult(scratch, "32");
            waitUntil([&] { return !ui.find<StepCard>("GaussianBlur card").thumbnail().isNull(); });

            ui.select("cv2.GaussianBlur");
            ui.type("ksize", "4");
            ui.awaitLabel("ksize problem", "OpenCV rejected the value");
            awaitResult(scratch, "32");
            ui.type("ksize", "7");
            ui.awaitLabel("effect of the move", "The move took");
            QVERIFY(!ui.find<QLabel>("ksize problem").isVisible());

            QCOMPARE(ui.live().values.changes().size(), std::size_t{2});
            // The program must outlive the window.
            ui.panel().adopt(Watch::ofRecord(toPath(dataPath("stored/v1/record.jsonl"))));
        }
        awaitResult(scratch, "48");
        scratch.write("end", "");
    }

    void aHeldFrameRepeatsAndAClickFindsTheBadOne() {
        const Scratch scratch;
        LiveWindow ui(scratch, playing(scratch));
        awaitResult(scratch, "48");
        ui.select("cv2.threshold");
        const auto history = [&] { return ui.live().calls.pictures().find(*ui.live().calls.selected())->history; };
        std::ptrdiff_t bad = 0;
        waitUntil([&] {
            const std::deque<Moment> moments = history();
            bad = std::ranges::find(moments, 0.0, [](const Moment& each) { return each.measure.value; }) -
                  moments.begin();
            return bad + 40 < std::ssize(moments);
        });
        auto& plot = ui.find<QWidget>("Call over the frames");
        const int bars = plot.width() / 3;
        bad -= std::max<std::ptrdiff_t>(0, std::ssize(history()) - bars);
        QTest::mouseClick(&plot, Qt::LeftButton, {}, QPointF((bad + 0.5) * plot.width() / bars, 10).toPoint());
        awaitResult(scratch, "48");
        QCOMPARE(ui.label("call measure"), "0.0 % set");
        QCOMPARE(ui.panel().inspection()->frame().value() % 20, std::size_t{7});
        ui.click("Back to the latest");
        ui.awaitMeasure(48 / 64.0);

        const auto areAlike = [&] {
            QStringList latest = resultsIn(scratch).last(10);
            return latest.removeDuplicates() == 9;
        };
        ui.click("Hold frame");
        waitUntil(areAlike);
        const int held = resultsIn(scratch).last().section(' ', 0, 0).toInt();
        ui.click("Release frame");
        waitUntil([&] { return !areAlike(); });
        const QStringList results = resultsIn(scratch);
        const qsizetype last = results.lastIndexOf(QRegularExpression(QString("%1 .*").arg(held)));
        QCOMPARE(results.at(last + 1).section(' ', 0, 0).toInt(), (held + 1) % 200);
    }

    void picturesHaveTheirColoursAndOutlinesAndLeaveTheWindow() {
        const Scratch scratch;
        const QString script = scratch.write("still.py", R"(import cv2, numpy
image = numpy.zeros((48, 64, 3), numpy.uint8)
image[10:20, 30:50] = 0, 255, 0
hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
mask = cv2.inRange(hsv, (50, 9, 9), (70, 255, 255))
cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
)");
        LiveWindow ui(scratch, pythonCommand({script}));
        ui.select("cv2.findContours");
        QCOMPARE(ui.label("call measure"), "1 found");
        const Outline corners{{30, 10}, {30, 19}, {49, 19}, {49, 10}};
        QVERIFY(ui.pictures()->outlines == std::vector<Outline>(1, corners));
        ui.select("cv2.inRange");
        QCOMPARE(ui.find<QLineEdit>("lowerb H value").text(), "50");
        ui.select("cv2.cvtColor");
        QCOMPARE(cursorAt(ui, {40, 15}), "x 40, y 15: BGR (0; 255; 0) → HSV (60; 255; 255)");
        auto& view = ui.find<ImageView>("Picture of the call");
        QCOMPARE(view.grab().toImage().pixel(view.positionOf({40, 15}).toPoint()), qRgb(0, 255, 0));
        ui.click("Open as image");
        waitUntil([&] { return ui.view().isVisible(); });
        QCOMPARE(ui.workbench().document().source.image.width(), 64);
    }

    void aScriptsCallsAreRepeatedAndTheRestIsStale() {
        const Scratch scratch;
        const QString script = scratch.write("script.py", R"(import cv2, numpy
ramp = numpy.tile(numpy.arange(100, dtype=numpy.uint8), (40, 1))
_, mask = cv2.threshold(cv2.UMat(ramp), 49, 255, cv2.THRESH_BINARY)
grown = cv2.dilate(mask, numpy.ones((3, 3), numpy.uint8))
other = cv2.flip(255 - grown.get(), 1)
cv2.imwrite("mask.png", grown)
)");
        LiveWindow ui(scratch, pythonCommand({script}));
        waitUntil([&] { return ui.panel().watch()->isComplete(); });
        const QByteArray written = contentOf(scratch.path("mask.png"));
        ui.select("cv2.threshold");
        ui.type("thresh", "79");
        ui.awaitMeasure(0.2);
        ui.select("cv2.dilate");
        ui.awaitMeasure(0.21);
        ui.select("cv2.flip");
        ui.awaitLabel("effect of the move", "Stale until Run again");
        ui.awaitMeasure(0.49);
        QCOMPARE(contentOf(scratch.path("mask.png")), written);

        ui.click("Run again");
        waitUntil([&] { return contentOf(scratch.path("mask.png")) != written && ui.panel().watch()->isComplete(); });
        ui.select("cv2.flip");
        ui.awaitMeasure(0.79);
        ui.select("cv2.threshold");
        QCOMPARE(ui.find<QLineEdit>("thresh value").text(), "79");
    }

    void valuesAreWrittenBackAndNothingElseChanges() {
        const Scratch scratch;
        const QByteArray source = "# coding: latin-1\r\n"
                                  "import cv2 as cv, numpy\r\n"
                                  "LOW = numpy.array([1, 2,  3])  # \xE9\n"
                                  "size = 3\r\n"
                                  "size += 2\r\n"
                                  "image = numpy.full((40, 40, 3), 9, numpy.uint8)\r\n"
                                  "mask = cv.inRange(image, LOW, LOW + 20)\r\n"
                                  "mask = cv.medianBlur(mask, size)\r\n"
                                  "'\xE9'; mask = cv.threshold(mask,\t100.0, 255, cv.THRESH_BINARY)[1]\r\n"
                                  "mask = cv.erode(mask, None)";
        const QString script = scratch.write("tuned.py", source);
        LiveWindow ui(scratch, pythonCommand({script}));
        waitUntil([&] { return ui.panel().watch()->isComplete(); });
        for (const auto& [function, control, value] : {std::tuple{"cv2.inRange", "lowerb G", "7"},
                                                       {"cv2.medianBlur", "ksize", "9"},
                                                       {"cv2.erode", "iterations", "2"},
                                                       {"cv2.threshold", "thresh", "80"}}) {
            ui.select(function);
            ui.type(control, value);
        }
        ui.choose("type value", "TRUNC");
        const QString preview = ui.preview();
        VERIFY_CONTAINS(preview, "+ 3  LOW = numpy.array([1, 7,  3])");
        VERIFY_CONTAINS(preview, "tuned.py:8: ksize is not written.");
        ui.click("Copy what is not written");
        QCOMPARE(QApplication::clipboard()->text(), "mask = cv.medianBlur(mask, 9)");

        scratch.write("tuned.py", source + "\n");
        ui.click("Write");
        VERIFY_CONTAINS(ui.label("why not written"), "has been edited since");
        QCOMPARE(contentOf(script), source + "\n");
        scratch.write("tuned.py", source);
        ui.click("Write");
        QCOMPARE(contentOf(script), QByteArray(source)
                                        .replace("1, 2,", "1, 7,")
                                        .replace("100.0", "80.0")
                                        .replace("THRESH_BINARY", "THRESH_TRUNC")
                                        .replace("None)", "None, iterations=2)"));
    }

    void aCompiledProgramGetsSlidersForItsKernelsNumbers() {
        const Scratch scratch;
        LiveWindow ui(scratch, watchedCommand({"until", scratch.path("never")}));
        ui.select("cv::threshold");
        QStringList arguments;
        for (const Control& control : ui.live().calls.find(ui.live().calls.selected()->line)->controls())
            arguments << qs(control.argument);
        QCOMPARE(arguments, QStringList({"thresh", "max_val", "min_val"}));
        QCOMPARE(ui.pictures()->main()->source().image.width(), 640);
        ui.type("thresh", "255");
        ui.awaitMeasure(0);
        waitUntil([&] { return ui.find<QPlainTextEdit>("Program output").toPlainText().contains("\n0\n"); });
        VERIFY_CONTAINS(ui.preview(), "--set threshold:thresh=255");
    }

    void aKernelsResultHasItsChannelsWithoutADefineForThem() {
        const Scratch scratch;
        LiveWindow ui(scratch, watchedCommand({"masked"}));
        waitUntil([&] { return ui.panel().watch()->isComplete(); });
        for (const Line& line : ui.panel().inspection()->profile().lines()) {
            if (line.launches > 0)
                ui.panel().inspection()->selectLine(line);
        }
        waitUntil([&] { return ui.pictures() != nullptr; });
        QVERIFY(ui.pictures()->main()->source().image.shape() == Shape({600, 400, 3, Depth::U8}));
    }

    void theStoreKeepsItsBudgetAndEachCardsNewest() {
        PictureStore store;
        const CallImage large(Image({8192, 8192, 1, Depth::U8}), "");
        const auto add = [&](std::uint32_t ordinal, double ms) {
            NotedCall call{.note = {.process = 1}, .view = {{}, {large}}};
            call.note.start.startMs = ms;
            store.add({{}, ordinal}, call);
        };
        add(1, 0);
        for (int frame = 1; frame <= 1100; ++frame)
            add(0, frame);
        QVERIFY(store.bytes() <= PictureStore::budget && store.bytes() + large.bytes() > PictureStore::budget);
        const std::deque<Moment>& history = store.find({})->history;
        QCOMPARE(history.size(), PictureStore::mostMoments);
        QVERIFY(history.front().view.expired() && !history.back().view.expired());
        QVERIFY(!store.find({{}, 1})->latest.view.expired());
    }
};

REGISTER_SUITE(LiveWindowTest);

} // namespace umatscope::test

#include "LiveWindowTest.moc"
