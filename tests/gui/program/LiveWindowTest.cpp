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

    /// Each of playing.py's frames as its number, the count of set pixels in a row, and a sample of its second video.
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

    void theBusiestCallIsShownFirstAndASelectionOutlastsRunAgain() {
        const Scratch scratch;
        LiveWindow ui(scratch, pythonCommand({scratch.write("loop.py", "import cv2, numpy\n"
                                                                       "image = numpy.zeros((300, 400), 'u1')\n"
                                                                       "for _ in range(100000):\n"
                                                                       "    cv2.getStructuringElement(0, (3, 3))\n"
                                                                       "    cv2.threshold(image, 9, 255, 0)\n"
                                                                       "    cv2.bilateralFilter(image, 21, 9, 9)\n")}));
        const auto awaitSelected = [&](const char* function) {
            waitUntil([&] { return ui.live().calls.selected().value_or(CardKey()).line.function == function; });
        };
        awaitSelected("cv2.bilateralFilter");
        ui.select("cv2.threshold");

        ui.click("Run again");
        waitUntil([&] { return ui.live().calls.inspection().before() != nullptr; });
        awaitSelected("cv2.threshold");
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

    void aValueThatALaterCallRejectsIsTakenBack() {
        const Scratch scratch;
        const QString script = scratch.write("sizes.py", R"(import cv2, numpy, time
element = cv2.getStructuringElement(cv2.MORPH_RECT, (3, 3))
image = numpy.full((40, 40), 9, numpy.uint8)
while True:
    slopes = cv2.Sobel(image, cv2.CV_8U, 1, 0)
    cv2.threshold(slopes, 0, 255, cv2.THRESH_OTSU)
    half = cv2.resize(cv2.UMat(image), (20, 20))
    cv2.absdiff(half, image[:20, :20])
    print(0, 0, file=open("results", "a"))
    time.sleep(0.02)
)");
        scratch.write("results", "");
        LiveWindow ui(scratch, pythonCommand({script}));
        waitUntil([&] { return ui.panel().inspection()->frames().hasLoop; });
        ui.select("cv2.Sobel");
        ui.choose("ddepth value", "64F");
        ui.awaitLabel("ddepth problem", "cv2.threshold on line 6 rejected the size or the depth");
        ui.select("cv2.resize");
        ui.type("dsize width", "30");
        ui.awaitLabel("dsize problem", "cv2.absdiff on line 8");
        awaitResult(scratch, "0");
        QVERIFY(!ui.panel().watch()->hasProgramEnded());

        ui.select("cv2.Sobel");
        ui.trigger("Select the call before");
        ui.type("ksize", "5");
        ui.awaitLabel("effect of the move", "before the loop");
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
