#include "engine/files/video/Video.h"
#include "tests/support/Cli.h"
#include "tests/support/Suite.h"
#include "tests/support/Videos.h"

namespace umatscope::test {

class VideoRunTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const QString m_video = makeVideo(m_scratch, "clip.mp4", "-pix_fmt yuv420p -g 12");

    static Finished run(const QString& words, const QStringList& environment = {}) {
        return runUmatscope(("run " + words).split(' '), environment);
    }

    static QVariantList column(const Finished& finished, const char* key) {
        QVariantList values;
        for (const QJsonObject& row : finished.rows())
            values << row[key].toVariant();
        return values;
    }

private slots:
    void everyFrameGivesWhatItGivesAlone() {
        const QString chain =
            " --before blur:1 --thresh otsu --after open:3 --json --objects " + m_scratch.path("o.csv");
        const Finished onHost =
            run(m_video + chain + " --page all --verify --device host -o " + m_scratch.path("host.tif"));
        const Finished streamed = run(m_video + chain + " -o " + m_scratch.path("all.mkv"));
        QCOMPARE(streamed.rows().size(), 50);
        for (const char* key : {"page", "time_s", "thresh", "objects", "share"})
            QCOMPARE(column(streamed, key), column(onHost, key));
        QCOMPARE(streamed.at("time_s", 49).toDouble(), 1.96);
        const QList<QByteArray> table = contentOf(m_scratch.path("o.csv")).trimmed().split('\n');
        QVERIFY(table.first().endsWith(",unit,time_s\r") && table.last().endsWith(",1.96"));

        QByteArray expected;
        for (int page = 1; page <= 50; ++page)
            expected += bytesOf(readImage(m_scratch.path("host.tif"), page).image);
        QVERIFY(framesByFfmpeg(m_scratch.path("all.mkv"), "gray") == expected);
        QCOMPARE(readImage(m_scratch.path("host.tif")).metadata.steps.frames->amount, 0.04);
        QCOMPARE(streamed.at("share").toDouble(), expected.first(qsizetype{96} * 64).count('\xff') / (96.0 * 64));
        QCOMPARE(column(run(m_video + " --page 20 --frames 3 --json"), "page"), (QVariantList{20, 21, 22}));
    }

    void timesAndDeepSamplesAreKept() {
        const QString uneven = makeVideo(m_scratch, "uneven.mkv",
                                         "-vf setpts=N*N/90/TB+N/25/TB,scale=95:63 -fps_mode passthrough "
                                         "-enc_time_base 1/1000 -c:v ffv1 -pix_fmt gray16le");
        QCOMPARE(run(uneven + " --type tozero --thresh 0 -o " + m_scratch.path("same.mkv")).status, 0);
        QVERIFY(framesByFfmpeg(m_scratch.path("same.mkv"), "gray16le") == framesByFfmpeg(uneven, "gray16le"));
        QCOMPARE(timesByFfprobe(m_scratch.path("same.mkv")), timesByFfprobe(uneven));
        VERIFY_CONTAINS(run(uneven + " -o " + m_scratch.path("shown.mp4")).err, "--bits 8");
        QCOMPARE(run(uneven + " --bits 8 -o " + m_scratch.path("shown.mp4")).status, 0);
        QCOMPARE(timesByFfprobe(m_scratch.path("shown.mp4")), timesByFfprobe(uneven));
        VERIFY_CONTAINS(run(uneven + " --page all -o " + m_scratch.path("a.tif")).err, "only their mean interval");
        QCOMPARE(run(m_video + " --channel all --type tozero --thresh 0 -o " + m_scratch.path("colour.mkv")).status, 0);
        QVERIFY(framesByFfmpeg(m_scratch.path("colour.mkv"), "rgb24") == framesByFfmpeg(m_video, "rgb24"));
    }

    void aCutOrDamagedFileGivesItsGoodFramesAndANotice() {
        for (const char* name : {"whole.mkv", "whole.mp4", "whole.avi"}) {
            const QString whole =
                makeVideo(m_scratch, name, "-c:v libx264 -pix_fmt yuv420p -g 10 -bf 0 -movflags faststart");
            QByteArray bytes = contentOf(whole);
            const Finished cut =
                run(m_scratch.write(QString("cut-") + name, bytes.first(bytes.size() * 2 / 3)) + " --page all --json");
            QCOMPARE(cut.status, 0);
            QCOMPARE_GT(cut.rows().size(), 15);
            QCOMPARE(column(cut, "share"),
                     column(run(whole + " --page all --json"), "share").mid(0, cut.rows().size()));
            VERIFY_CONTAINS(cut.out, "cut short");

            bytes.replace(bytes.size() * 2 / 3, 600, QByteArray(600, 'x'));
            const Finished damaged =
                run(m_scratch.write(QString("bad-") + name, bytes) + " --page all -o " + m_scratch.path("bad.tif"));
            QCOMPARE(damaged.status, 0);
            VERIFY_CONTAINS(damaged.err, "The video is damaged");
        }
    }

    void anInterruptedSaveLosesNoOldFile() {
        const QString old = m_scratch.write("old.mkv", "old");
        const Finished full =
            runUmatscopeAfter("trap '' XFSZ; ulimit -f 8",
                              {"run", m_video, "--channel", "all", "--type", "tozero", "--device", "host", "-o", old});
        QCOMPARE(full.status, 1);
        VERIFY_CONTAINS(full.err, "File too large");
        QCOMPARE(contentOf(old), "old");
        VERIFY_CONTAINS(run(m_video + " -o " + m_video).err, "the input");
    }

    void memoryDoesNotGrowWithTheFrames() {
        const auto peakFor = [&](int frames) {
            const QString path =
                makeVideo(m_scratch, "long.mp4", QString("-frames:v %1 -preset ultrafast -pix_fmt yuv420p").arg(frames),
                          "testsrc2=size=64x48");
            return peakMemoryOf({"run", path, "--thresh", "otsu", "--json", "--objects", m_scratch.path("long.csv"),
                                 "-o", m_scratch.path("long.mkv")});
        };
        peakFor(10);
#ifdef UMATSCOPE_SANITIZED
        QCOMPARE_GT(peakFor(100), 0);
#else
        // The same run's peak varies by as much as the bound, while growth would show in every run.
        const double ofFew = std::max({peakFor(100), peakFor(100), peakFor(100)});
        QCOMPARE_LE(std::min({peakFor(10'000), peakFor(10'000), peakFor(10'000)}), ofFew + 4e6);
#endif
    }

    void foldersTakeVideosOnlyWhenAsked() {
        QDir().mkpath(m_scratch.path("in"));
        QFile::copy(m_video, m_scratch.path("in/clip.mp4"));
        m_scratch.save("in/still.png", randomImage({8, 8}));
        const QString words = m_scratch.path("in") + " -o " + m_scratch.path("out");
        VERIFY_CONTAINS(run(words).err, "--videos takes the videos too");
        QCOMPARE(QDir(m_scratch.path("out")).entryList(QDir::Files), QStringList{"still.png"});
        QCOMPARE(run(words + " --videos").status, 0);
        QCOMPARE(readImage(m_scratch.path("out/clip.mkv")).pages, 50);
    }

    void aCameraRunEndsAfterItsFramesAndKeepsThemIfTheCameraGoes() {
        const QStringList camera{generatedCameraVariable + QString("=testsrc2=size=96x64:rate=50:duration=0.6")};
        VERIFY_CONTAINS(runUmatscope({"cameras"}, camera).out, "camera:0");
        QCOMPARE(column(run("camera:0 --frames 4 --json", camera), "time_s"), (QVariantList{0, 0.02, 0.04, 0.06}));
        QCOMPARE(run("camera:0 --json -o " + m_scratch.path("one.png"), camera).rows().size(), 1);
        const Finished lost = run("camera:0 -o " + m_scratch.path("live.mkv"), camera);
        QCOMPARE(lost.status, 1);
        VERIFY_CONTAINS(lost.err, "unplugged");
        QCOMPARE(readImage(m_scratch.path("live.mkv")).pages, 30);
        QCOMPARE(runUmatscope({"run", "camera:0", "--frames", "9", "-o", m_scratch.path("live.tif")}, camera).err, "");
        QCOMPARE(readImage(m_scratch.path("live.tif")).metadata.steps.frames.value().amount, 0.02);
    }

    void previousIsWhatTheKernelTookOnTheFrameBefore() {
        for (const QString& before : QStringList{"", " --before median:3"}) {
            run(m_video + before + " --type tozero --thresh 0 --frames 5 -o " + m_scratch.path("taken.tif"));
            const QString words = m_video + before + " --kernel :/kernels/motion.cl -o ";
            QCOMPARE(run(words + m_scratch.path("moved.tif") + " --frames 5").status, 0);
            QCOMPARE(run(words + m_scratch.path("fourth.png") + " --page 4").status, 0);
            const auto taken = [&](int page) { return readImage(m_scratch.path("taken.tif"), page).image; };
            const Image third = taken(3);
            const Image fourth = taken(4);
            const Image moved = makeImage(96, 64, Depth::U8, [&](int x, int y) {
                return std::abs(fourth.at(x, y) - third.at(x, y)) > 12 ? 255 : 0;
            });
            QCOMPARE(finiteRange(moved).highest, 255);
            QCOMPARE(countDifferences(readImage(m_scratch.path("moved.tif"), 4).image, moved), 0U);
            QCOMPARE(countDifferences(readImage(m_scratch.path("fourth.png")).image, moved), 0U);
            QCOMPARE(finiteRange(readImage(m_scratch.path("moved.tif")).image).highest, 0);
        }
    }

    void thePythonLoopGivesOurFrames() {
        const QString chain = " --before blur:1 --thresh otsu --after open:3";
        const QString program =
            m_scratch.write("loop.py", runUmatscope(("code " + m_video + chain).split(' ')).out.toUtf8());
        QCOMPARE(runProgram("/usr/bin/python3", {program, m_video, m_scratch.path("theirs.mkv")}).status, 0);
        run(m_video + chain + " -o " + m_scratch.path("ours.mkv"));
        QVERIFY(framesByFfmpeg(m_scratch.path("theirs.mkv"), "gray") ==
                framesByFfmpeg(m_scratch.path("ours.mkv"), "gray"));
    }

    void ffmpegIsLoadedOnlyForAVideoAndNamedIfItIsMissing() {
        QDir().mkpath(m_scratch.path("lib"));
        for (int version = 55; version < 70; ++version)
            m_scratch.write(QString("lib/libavutil.so.%1").arg(version), "none");
        const QStringList without{"LD_LIBRARY_PATH=" + m_scratch.path("lib")};
        QCOMPARE(run(":/samples/moving --frames 2", without).status, 0);
        VERIFY_CONTAINS(run(m_video, without).err, "video needs FFmpeg's libraries");
    }
};

REGISTER_SUITE(VideoRunTest);

} // namespace umatscope::test

#include "VideoRunTest.moc"
