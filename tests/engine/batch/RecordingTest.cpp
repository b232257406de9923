#include "engine/files/video/CameraMode.h"
#include "engine/files/video/Video.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Native.h"
#include "tests/support/Suite.h"
#include "tests/support/Videos.h"

#include <csignal>

namespace umatscope::test {

/// What a camera has given is kept, however the recording ends.
class RecordingTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const QStringList m_camera{generatedCameraVariable + QString("=testsrc2=size=96x64:rate=200,noise=alls=40:allf=t")};
    const QStringList m_run{"run", "camera:0", "--device", "host", "--json", "--frames", "5000"};

    static qsizetype framesIn(const QString& path) {
        const Decoded decoded = readImage(path);
        return decoded.notices.empty() && readImage(path, decoded.pages).axes == StackAxes{.frames = decoded.pages}
                   ? decoded.pages
                   : -1;
    }

private slots:
    void aTiffEndsWithTheLastFrameAfterCtrlC() {
        const QString stack = m_scratch.path("stopped.tif");
        QProcess process;
        start(process, umatscopePath(), m_run + QStringList{"-o", stack}, m_camera);
        QTRY_VERIFY_WITH_TIMEOUT(process.peek(1 << 20).count('\n') > 3, 60'000);
        sendSignal(process, SIGINT);
        const qsizetype frames = finish(process).rows().size();
        QCOMPARE(framesIn(stack), frames);
        QCOMPARE_LT(frames, 5000);
        QCOMPARE(finiteRange(readImage(stack, readImage(stack).pages).image).highest, 255);
    }

    void aFullDiskKeepsTheFramesSoFar_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"full.tif", "full.mkv", "full.mp4"})
            QTest::newRow(name) << name;
    }

    void aFullDiskKeepsTheFramesSoFar() {
        QFETCH(QString, name);
        const QString result = m_scratch.path(name);
        const QString overlay = m_scratch.path("overlay.tif");
        const QString values = m_scratch.path("values.csv");
        for (const QStringList& more : {QStringList(), {"--overlay", overlay}}) {
            const Finished full = runUmatscopeAfter("trap '' XFSZ; ulimit -f 200",
                                                    m_run + more << "-o" << result << "--values" << values, m_camera);
            const qsizetype frames = full.rows().size();
            QCOMPARE(full.status, 1);
            VERIFY_CONTAINS(full.err, "File too large");
            VERIFY_CONTAINS(full.err, QString("kept up to frame %1,").arg(frames));
            QCOMPARE_GT(frames, 3);
            QCOMPARE(framesIn(result), frames);
            QCOMPARE(contentOf(values).count("umatscope run"), frames);
            if (!more.isEmpty())
                QCOMPARE(framesIn(overlay), frames);
            if (!name.endsWith("tif"))
                QCOMPARE(timesByFfprobe(result).size(), frames);
        }
    }

    void aFullDiskKeepsTheRowsSoFar() {
        const QString table = m_scratch.path("objects.csv");
        const Finished full =
            runUmatscopeAfter("trap '' XFSZ; ulimit -f 400", m_run + QStringList{"--objects", table}, m_camera);
        VERIFY_CONTAINS(full.err, "File too large");
        int objects = 0;
        for (const QJsonObject& row : full.rows())
            objects += row["objects"].toInt();
        QCOMPARE_GT(objects, 100);
        QCOMPARE(contentOf(table).count('\n'), objects + 1);
        QVERIFY(contentOf(table).endsWith('\n'));
    }

    void anMp4KeepsACamerasUnevenTimes() {
        const QString video = m_scratch.path("uneven.mp4");
        const Finished run =
            runUmatscope({"run", "camera:0", "--device", "host", "--json", "--frames", "9", "-o", video},
                         {generatedCameraVariable + QString("=testsrc2=size=96x64:rate=50,select=mod(n+1\\,3)")});
        QList<double> times;
        for (const QJsonObject& row : run.rows())
            times << row["time_s"].toDouble();
        QCOMPARE(times.mid(0, 4), (QList{0.0, 0.02, 0.06, 0.08}));
        QCOMPARE(timesByFfprobe(video), times);
        QCOMPARE(run.at("image.camera_mode"), "yuv420p at 50 fps");
    }

    void theModeReachesTheCamerasFullRate() {
        const auto chosen = [](const std::vector<CameraMode>& offered) {
            const CameraMode mode = chooseMode({{"YUYV", 1920, 1080}, offered}).value_or(CameraMode());
            return QString("%1 %2").arg(QString::fromStdString(mode.fourcc)).arg(mode.width);
        };
        const CameraMode slow{"YUYV", 1920, 1080, 5};
        QCOMPARE(chosen({slow, {"YUYV", 640, 480, 60}, {"MJPG", 1920, 1080, 30}, {"MJPG", 3840, 2160, 30}}),
                 "MJPG 1920");
        QCOMPARE(chosen({{"MJPG", 1920, 1080, 30}, {"YUY2", 1920, 1080, 29.97}}), "YUY2 1920");
        QCOMPARE(chosen({slow, {"YUYV", 320, 240, 30}, {"YUYV", 640, 480, 30}, {"H264", 1920, 1080, 30}}), "YUYV 640");
        QCOMPARE(chosen({slow, {"YUYV", 640, 480, 9}}), "YUYV 1920");
        QCOMPARE(chosen({}), " 0");
    }
};

REGISTER_SUITE(RecordingTest);

} // namespace umatscope::test

#include "RecordingTest.moc"
