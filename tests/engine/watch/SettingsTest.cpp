#include "engine/watch/live/Settings.h"
#include "engine/watch/live/Control.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

namespace umatscope::test {

class SettingsTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    static Finished runWithSettings(const QStringList& settings, const QStringList& command) {
        QStringList options{"--no-trials"};
        for (const QString& setting : settings)
            options << "--set" << setting;
        return runWatch(options, command);
    }

private slots:
    void aValueFollowsItsLineAcrossEmptyLines() {
        const std::string before = "import cv2\n\n\na = f(1)\n\nb = f(2)\n";
        QCOMPARE(lineAfterEdit(6, before, before).value_or(0), 6U);
        QCOMPARE(lineAfterEdit(4, before, "\r\n\r\n" + before).value_or(0), 6U);
        QCOMPARE(lineAfterEdit(4, before, "import cv2\n\n\na = f(3)\n\nb = f(2)\n").value_or(0), 0U);
    }

    void aSettingIsReadInBothForms() {
        for (const std::string text : {"C:\\a=b\\app.py:12:ksize=5,5", "threshold:thresh=-1.5"})
            QCOMPARE(settingText(parseSetting(text).value()), text);
        QCOMPARE(parseSetting("a:b.py:7:x=1")->file, std::string("a:b.py"));
        for (const char* text : {"thresh=1", "app.py:thresh=1", "app.py:0:thresh=1", "app.py:3:thresh=", "k:a b=1"})
            QVERIFY2(!parseSetting(text), text);
        const Finished wrong = runWatch({"--set", "thresh=1"}, {"never-started"});
        QCOMPARE(wrong.status, 2);
        VERIFY_CONTAINS(wrong.err, "FILE:LINE:ARGUMENT=VALUE");
    }

    void onlySizesStepsAndOffsetsCountAsLayout() {
        for (const char* name : {"src_step", "dstOffset", "rows", "imageWidth", "n", "cn"})
            QVERIFY2(namesLayout(name), name);
        for (const char* name : {"thresh", "max_val", "low_thr", "color", "gain"})
            QVERIFY2(!namesLayout(name), name);
    }

    void aKernelGetsItsNumberAlsoFromTheDiskCache() {
        const QStringList command = watchedCommand({"sample"});
        const QString own = runWithSettings({}, command).out;
        const Finished set = runWithSettings({"threshold:max_val=1"}, command);
        VERIFY_CONTAINS(set.err, "1 disk hit");
        QCOMPARE(255 * set.out.toLong(), own.toLong());
        QVERIFY(own.toLong() > 0);
        QCOMPARE(runWithSettings({"a:gain=2.25"}, watchedCommand({"plain", "av"})).out, "2.25\n");
        QCOMPARE(runWithSettings({"b:pair=10,0"}, watchedCommand({"plain", "abv"})).out, "11.5\n");
    }

    void aKernelsSettingThatDoesNotFitIsReported() {
        const Finished run = runWithSettings({"a:gian=2", "c:gain=2", "a:bias=40000"}, watchedCommand({"plain", "av"}));
        QCOMPARE(run.out, "1.5\n");
        const QString summary = run.err.simplified();
        VERIFY_CONTAINS(summary, "a:gian=2 matched no call. That kernel takes gain, bias.");
        VERIFY_CONTAINS(summary, "c:gain=2 matched no call. No kernel of that name was launched.");
        VERIFY_CONTAINS(summary, "in place of a:bias=40000. The kernel's short cannot hold that value.");
    }

    void aPythonLineGetsItsValuesOrElseItsOwn() {
        const QString script = m_scratch.write("set.py", R"(import cv2, numpy
ramp, dot = numpy.arange(100, dtype=numpy.uint8)[None], numpy.pad(numpy.ones((1, 1), numpy.uint8), 20)
print(cv2.threshold(cv2.UMat(ramp), 49, 1, cv2.THRESH_BINARY)[1].get().sum())
print(cv2.dilate(dot, kernel=numpy.ones((3, 3), numpy.uint8)).sum())
print(cv2.countNonZero(cv2.inRange(cv2.merge([ramp] * 3), numpy.array([0, 0, 0]), numpy.array([9, 99, 99]))))
print(cv2.GaussianBlur(255 * dot, (3, 3), 0).max())
)");
        const Finished run = runWithSettings(
            {"set.py:3:thresh=9", "set.py:3:type=THRESH_BINARY_INV", script + ":4:kernel=3,5", "set.py:4:iterations=2",
             "set.py:5:lowerb=0,4,0", "set.py:6:ksize=4", "set.py:6:size=5", "set.py:2:thresh=1", "et.py:3:maxval=7"},
            pythonCommand({script}));
        QCOMPARE(run.out, "10\n45\n6\n64\n");
        const QString summary = run.err.simplified();
        VERIFY_CONTAINS(summary, "in place of set.py:6:ksize=4. OpenCV rejected the value: ksize.width > 0");
        VERIFY_CONTAINS(summary, "set.py:6:size=5 matched no call. cv2.GaussianBlur on that line takes src, ksize");
        VERIFY_CONTAINS(summary, "set.py:2:thresh=1 matched no call. No Python code called cv2 on that line.");
        QCOMPARE(summary.count("matched no call"), 3);
    }
};

REGISTER_SUITE(SettingsTest);

} // namespace umatscope::test

#include "SettingsTest.moc"
