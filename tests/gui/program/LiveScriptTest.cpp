#include "gui/look/Banner.h"
#include "tests/support/LiveWindow.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

#include <QtWidgets>

namespace umatscope::test {

class LiveScriptTest : public QObject {
    Q_OBJECT

private slots:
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

    void whatTheProgramComputesIsStaleAndWhatItHadBeforeIsNot() {
        const Scratch scratch;
        const QString script = scratch.write("flows.py", R"(import cv2, numpy
ramp = numpy.tile(numpy.arange(100, dtype=numpy.uint8), (40, 1))
same = cv2.convertScaleAbs(ramp, alpha=1.0)
apart = cv2.inRange(ramp, 0, 9)
mask = cv2.threshold(same, 49, 255, cv2.THRESH_BINARY)[1]
element = cv2.getStructuringElement(cv2.MORPH_RECT, (3, 3))
grown = cv2.dilate(mask, element)
kept = []
for contour in cv2.findContours(grown, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
    kept.append(contour)
cv2.drawContours(numpy.zeros((40, 100), numpy.uint8), kept, -1, 255)
cv2.putText(mask, str(mask.sum()), (0, 30), 0, 1, 255)
)");
        LiveWindow ui(scratch, pythonCommand({script}));
        waitUntil([&] { return ui.panel().watch()->isComplete(); });
        ui.select("cv2.convertScaleAbs");
        ui.type("alpha", "2");
        ui.select("cv2.dilate");
        ui.awaitMeasure(0.76);
        ui.click("getStructuringElement card");
        ui.type("ksize", "7");
        ui.select("cv2.dilate");
        ui.awaitMeasure(0.78);
        QStringList stale;
        for (const auto& [line, live] : ui.live().calls.lines()) {
            if (!ui.live().values.whyStale(line).isEmpty())
                stale << qs(line.function);
        }
        QCOMPARE(stale, QStringList({"cv2.drawContours", "cv2.putText"}));
        ui.select("cv2.inRange");
        QCOMPARE(ui.live().calls.shown()->measure.value, 0.1);
    }

    void eachCallOfAHelperHasItsOwnPicture() {
        const Scratch scratch;
        const QString script = scratch.write("twice.py", R"(import cv2, numpy
def select(image):
    return cv2.threshold(image, 49, 255, cv2.THRESH_BINARY)[1]
ramp = numpy.tile(numpy.arange(100, dtype=numpy.uint8), (40, 1))
cv2.bitwise_xor(select(ramp), select(2 * ramp))
)");
        LiveWindow ui(scratch, pythonCommand({script}));
        waitUntil([&] { return ui.panel().watch()->isComplete(); });
        ui.select("cv2.threshold");
        ui.awaitMeasure(0.75);
        ui.type("thresh", "79");
        ui.awaitMeasure(0.6);
        ui.trigger("Select the call before");
        ui.awaitMeasure(0.2);
        ui.select("cv2.bitwise_xor");
        ui.awaitMeasure(0.4);
    }

    void aValueFollowsItsLineThroughAnEdit() {
        const Scratch scratch;
        const QByteArray source = R"(import cv2, numpy
class Tuner:
    TOP = 200
    def __init__(self, low=40):
        self.low = low
    def run(self, image):
        first = cv2.Canny(image, self.low, self.TOP)
        second = cv2.threshold(image, 50, 255, cv2.THRESH_BINARY)[1]
        third = cv2.convertScaleAbs((image  # )
        ))
        return cv2.medianBlur(image, 3)
Tuner().run(numpy.zeros((40, 40), numpy.uint8))
)";
        const QString script = scratch.write("edited.py", source);
        LiveWindow ui(scratch, pythonCommand({script}));
        waitUntil([&] { return ui.panel().watch()->isComplete(); });
        for (const auto& [function, control, value] : {std::tuple{"cv2.Canny", "threshold1", "41"},
                                                       {"cv2.Canny", "threshold2", "201"},
                                                       {"cv2.threshold", "thresh", "77"},
                                                       {"cv2.convertScaleAbs", "alpha", "1.5"},
                                                       {"cv2.medianBlur", "ksize", "5"}}) {
            ui.select(function);
            ui.type(control, value);
        }
        QByteArray edited = "import os\n" + QByteArray(source).replace("(image, 3)", "(image, 7)");
        scratch.write("edited.py", edited);
        ui.click("Run again");
        waitUntil([&] { return ui.panel().inspection()->before() && ui.panel().watch()->isComplete(); });
        VERIFY_CONTAINS(ui.panel().findChild<Banner*>()->text(), "edited.py:11:ksize=5 was dropped");
        ui.select("cv2.medianBlur");
        ui.preview();
        ui.click("Write");
        QCOMPARE(contentOf(script), edited.replace("=40", "=41")
                                        .replace("200", "201")
                                        .replace(" 50", " 77")
                                        .replace("  ))", "  ), alpha=1.5)"));
    }
};

REGISTER_SUITE(LiveScriptTest);

} // namespace umatscope::test

#include "LiveScriptTest.moc"
