#include "engine/files/video/Video.h"
#include "tests/support/Cli.h"
#include "tests/support/Suite.h"
#include "tests/support/Videos.h"

namespace umatscope::test {

class VideoTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

private slots:
    void framesAreThoseOfFfmpegInAnyOrder_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("pixels");
        QTest::newRow("b-frames.mp4") << "-pix_fmt yuv420p -g 12 -bf 3"
                                      << "rgb24";
        QTest::newRow("open-gop.mkv") << "-pix_fmt yuv420p -x264-params open-gop=1:keyint=10:scenecut=0"
                                      << "rgb24";
        QTest::newRow("709.mov") << "-pix_fmt yuv420p -colorspace bt709 -color_range pc"
                                 << "rgb24";
        QTest::newRow("uneven.mkv") << "-vf setpts=N*N/90/TB+N/25/TB -fps_mode passthrough -enc_time_base 1/1000 -g 9"
                                    << "rgb24";
        QTest::newRow("odd.webm") << "-vf scale=95:63 -pix_fmt yuv420p -g 10 -deadline realtime"
                                  << "rgb24";
        QTest::newRow("ten-bits.mp4") << "-pix_fmt yuv420p10le -g 10"
                                      << "rgb48le";
        QTest::newRow("grey.mkv") << "-c:v ffv1 -pix_fmt gray"
                                  << "gray";
        QTest::newRow("deep-grey.mkv") << "-c:v ffv1 -pix_fmt gray12le"
                                       << "gray12le";
        QTest::newRow("mpeg4.avi") << "-c:v mpeg4 -bf 2 -g 9"
                                   << "rgb24";
        QTest::newRow("h264.avi") << "-c:v libx264 -pix_fmt yuv420p -g 9"
                                  << "rgb24";
        QTest::newRow("mjpeg.avi") << "-c:v mjpeg -pix_fmt yuvj422p"
                                   << "rgb24";
        QTest::newRow("mpeg2.ts") << "-c:v mpeg2video -bf 2 -g 9"
                                  << "rgb24";
        QTest::newRow("fields.ts") << "-c:v libx264 -pix_fmt yuv420p -flags +ildct -g 9"
                                   << "rgb24";
        QTest::newRow("mpeg2.mpg") << "-c:v mpeg2video -bf 2 -g 9"
                                   << "rgb24";
        QTest::newRow("bare.h264") << "-pix_fmt yuv420p -g 9"
                                   << "rgb24";
    }
    void framesAreThoseOfFfmpegInAnyOrder() {
        QFETCH(QString, options);
        QFETCH(QString, pixels);
        const QString path = makeVideo(m_scratch, QTest::currentDataTag(), options);
        const QByteArray expected = framesByFfmpeg(path, pixels);
        const QList<double> times = timesByFfprobe(path);
        ImageSource video(path.toStdString());
        QList<int> pages{50, 1, 27, 26, 28, 49, 13, 12, 11, 10, 9, 37, 36, 20, 19, 18, 48};
        for (int page = 1; page <= 50; ++page)
            pages << page;
        for (const int page : pages) {
            const Decoded frame = video.read(page);
            const QByteArray bytes = bytesOf(frame.image);
            QCOMPARE(frame.pages, 50);
            QCOMPARE(frame.notices.size(), path.contains("fields") ? 1U : 0U);
            QVERIFY(frame.notices.empty() || frame.notices[0].starts_with("The video is interlaced."));
            QVERIFY2(bytes == expected.mid((page - 1) * bytes.size(), bytes.size()), qPrintable(QString::number(page)));
            const double seconds = path.contains("uneven") ? times[page - 1] - times[0] : (page - 1) / 25.0;
            QCOMPARE_LE(std::abs(frame.seconds.value() - seconds), 1e-6);
        }
        VERIFY_CONTAINS(errorOf([&] { video.read(51); }), "there is no page 51");
    }

    void aTurnedOrTrimmedVideoComesAsShown() {
        const QString plain = makeVideo(m_scratch, "plain.mp4", "-pix_fmt yuv420p -g 25");
        const QString path = m_scratch.path("changed.mp4");
        for (const QString& change : QStringList{"-i % -metadata:s:v rotate=90", "-i % -metadata:s:v rotate=180",
                                                 "-i % -metadata:s:v rotate=270", "-ss 0.3 -i %"}) {
            runFfmpeg(QString(change).replace('%', plain) + " -c copy " + path);
            const QByteArray expected = framesByFfmpeg(path, "rgb24");
            const Decoded frame = readImage(path, 3);
            QCOMPARE(frame.pages * 96 * 64 * 3, expected.size());
            QVERIFY2(bytesOf(frame.image) == expected.mid(qsizetype{2} * 96 * 64 * 3, qsizetype{96} * 64 * 3),
                     qPrintable(change));
        }
    }

    void whatIsLeftToTheDeviceHasTheSameColours() {
        for (const char* options : {"", "-colorspace bt709", "-colorspace bt2020nc -color_range pc"}) {
            ImageSource video(
                makeVideo(m_scratch, "a.mp4", QString("-vf scale=70:34 -pix_fmt yuv420p ") + options).toStdString());
            const Decoded coded = video.read(5, {}, {}, {.takesYuv = true});
            QVERIFY(coded.coded || !QSysInfo::currentCpuArchitecture().startsWith("x86"));
            QCOMPARE(countDifferences(coded.coded ? coded.coded.toRgb() : coded.image, video.read(5).image), 0U);
        }
    }

    void aNameOrAPlaylistLeadsNowhere() {
        const QString other = makeVideo(m_scratch, "other.ts");
        for (const QString& list : {"ffconcat version 1.0\nfile other.ts\n" + QString(),
                                    "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n" + other + "\n#EXT-X-ENDLIST\n"})
            VERIFY_CONTAINS(errorOf([&] { readImage(m_scratch.write("list.mp4", list.toUtf8())); }), "a playlist");
        VERIFY_CONTAINS(errorOf([&] { readImage("file:" + other); }), "No such file");
        VERIFY_CONTAINS(errorOf([&] { readImage(makeVideo(m_scratch, "sound.mkv", {}, "sine=duration=1")); }),
                        "no video in it");
        const QString whole = makeVideo(m_scratch, "whole.mp4");
        VERIFY_CONTAINS(errorOf([&] { readImage(m_scratch.write("cut.mp4", contentOf(whole).first(5000))); }),
                        "cut short");
    }

    void aCameraGivesItsNewestFrameAndSaysWhyItHasNone() {
        qputenv(generatedCameraVariable, "testsrc2=size=96x64:rate=100:duration=1.5");
        const auto restore = qScopeGuard([] { qunsetenv(generatedCameraVariable); });
        ImageSource camera("camera:0");
        QVERIFY(camera.read(1).isLive);
        QTest::qSleep(500);
        const Decoded later = camera.read(2);
        QCOMPARE_GT(later.droppedFrames, 0);
        QCOMPARE(qRound(100 * later.seconds.value()), later.droppedFrames + 1);
        VERIFY_CONTAINS(errorOf([&] {
                            for (int page = 3; page < 200; ++page)
                                camera.read(page);
                        }),
                        "unplugged");
        VERIFY_CONTAINS(errorOf([] { ImageSource("camera:250").read(); }), "there is no such camera");
        VERIFY_CONTAINS(QString::fromStdString(cameraFailureText(0, -EBUSY, false)), "another program uses it");
        VERIFY_CONTAINS(QString::fromStdString(cameraFailureText(0, -EIO, false)), "Another program may be using it");
    }
};

REGISTER_SUITE(VideoTest);

} // namespace umatscope::test

#include "VideoTest.moc"
