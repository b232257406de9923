#include "engine/files/ImageSource.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/Videos.h"

namespace umatscope::test {

/// Videos and stacks that are easy to misread without a word.
class OddVideosTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    static Finished run(const QString& words) { return runUmatscope(("run --device host " + words).split(' ')); }

    /// Reads the frames from the last to the first, so that each needs a seek.
    static QByteArray framesBackwards(const QString& path, int frames) {
        ImageSource video(toPath(path));
        QByteArray bytes;
        for (int page = frames; page > 0; --page)
            bytes.prepend(bytesOf(video.read(page).image));
        return bytes;
    }

private slots:
    void aPaletteHoldsAfterASeek() {
        const QString onePalette = "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse ";
        const QString newPalettes = "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1 ";
        for (const auto& [name, options] : {std::pair{"one.avi", onePalette + "-c:v rawvideo"},
                                            {"many.avi", newPalettes + "-c:v rawvideo"},
                                            {"one.mov", onePalette + "-c:v rawvideo"},
                                            {"grey.mov", QString("-pix_fmt gray -c:v qtrle -g 5")}}) {
            const QString video = makeVideo(m_scratch, name, options);
            QVERIFY2(framesBackwards(video, 50) == framesByFfmpeg(video, "rgb24"), name);
        }
    }

    void joinedSegmentsLoseNoFrame() {
        const QByteArray first = contentOf(makeVideo(m_scratch, "first.ts", "-c:v libx264 -pix_fmt yuv420p"));
        for (const QString offset : {"0", "2.08"}) {
            const QString joined = m_scratch.write(
                "joined.ts", first + contentOf(makeVideo(m_scratch, "second.ts",
                                                         "-c:v libx264 -pix_fmt yuv420p -output_ts_offset " + offset)));
            const Finished all = run(joined + " --page all --json");
            QCOMPARE(all.rows().size(), 100);
            QVERIFY(!all.out.contains("damaged"));
        }
    }

    void whatIsUsedAsItIsStoredGetsANotice() {
        const auto noticesOf = [&](const QString& name, const QString& options) {
            return run(makeVideo(m_scratch, name, options + " -frames:v 3") + " --page all").err;
        };
        QCOMPARE(noticesOf("plain.mkv", "-c:v ffv1"), "");
        VERIFY_CONTAINS(noticesOf("wide.mkv", "-c:v ffv1 -aspect 2:1"), "pixels are 4:3");
        VERIFY_CONTAINS(noticesOf("hlg.mp4", "-pix_fmt yuv420p -vf setparams=color_trc=arib-std-b67"),
                        "HDR transfer curve HLG");
        VERIFY_CONTAINS(noticesOf("pq.mp4", "-pix_fmt yuv420p -vf setparams=color_trc=smpte2084"),
                        "HDR transfer curve PQ");
        VERIFY_CONTAINS(noticesOf("fields.mp4", "-pix_fmt yuv420p -vf setfield=tff -flags +ildct"), "interlaced");
        const QString resized = m_scratch.write(
            "resized.h264", contentOf(makeVideo(m_scratch, "a.h264", "-pix_fmt yuv420p -frames:v 2")) +
                                contentOf(makeVideo(m_scratch, "b.h264", "-pix_fmt yuv420p -frames:v 2 -s 48x32")));
        VERIFY_CONTAINS(run(resized + " --page all").err, "size changes from 96 x 64 to 48 x 32");
    }

    void noFrameOfJpegsOrOfAnAnimationIsLeftOutSilently() {
        for (const char* format : {"mjpeg", "mpjpeg"}) {
            const QString stream = makeVideo(m_scratch, "clip.mjpg", QString("-frames:v 10 -f ") + format);
            QVERIFY2(framesBackwards(stream, 10) == framesByFfmpeg(stream, "rgb24"), format);
            VERIFY_CONTAINS(run(stream).err, "stores no times");
            QVERIFY(!run(stream).err.contains("cut short"));
        }
        VERIFY_CONTAINS(run(makeVideo(m_scratch, "clip.jpg", "-frames:v 3 -f mjpeg")).err, "extension .mjpeg");
        QCOMPARE(run(makeVideo(m_scratch, "one.jpg", "-frames:v 1 -f mjpeg")).err, "");
        VERIFY_CONTAINS(run(makeVideo(m_scratch, "a.avif", "-frames:v 3 -cpu-used 8 -pix_fmt yuv420p")).err,
                        "only its first frame");
    }

    void motionJpeg2000OpensAndRealMediaIsNamed() {
        const QString plain = makeVideo(m_scratch, "plain.mov",
                                        "-frames:v 3 -c:v jpeg2000 -brand mjp2 -movflags empty_moov+default_base_moof");
        const QString motion =
            m_scratch.write("clip.mj2", QByteArray::fromHex("0000000c6a5020200d0a870a") + contentOf(plain));
        QVERIFY(framesBackwards(motion, 3) == framesByFfmpeg(plain, "rgb24"));
        VERIFY_CONTAINS(run(makeVideo(m_scratch, "clip.rm", "-frames:v 2 -s 64x48")).err, "it is a RealMedia video");
    }

    void aStacksTimesGoIntoAVideoAndWhatIsLostIsNamed() {
        const QString stack = m_scratch.path("timed.tif");
        const QString video = m_scratch.path("timed.mkv");
        QCOMPARE(run(makeVideo(m_scratch, "slow.mkv", "-c:v ffv1", "testsrc2=size=96x64:rate=1/30:duration=90") +
                     " --page all --type tozero --pixel-size 2um -o " + stack)
                     .status,
                 0);
        VERIFY_CONTAINS(run(stack + " --nodata 0 --type tozero -o " + video).err,
                        "A video cannot hold the pixel size or the no-data value");
        QCOMPARE(timesByFfprobe(video), (QList{0.0, 30.0, 60.0}));
        QCOMPARE(Quantity::of(1.5, "minutes").value().seconds(), 90.0);
        QCOMPARE(Quantity::of(2, "ms").value().seconds(), 0.002);
        QVERIFY(!Quantity::of(2, "m").value().seconds());
    }

    void codeGivesOurFramesOrNamesWhyNot() {
        const auto refusalOf = [](const QString& video) {
            return runUmatscope({"code", video, "--device", "host"}).err;
        };
        const QString plain = makeVideo(m_scratch, "601.mp4", "-pix_fmt yuv420p");
        QCOMPARE(refusalOf(plain), "");
        VERIFY_CONTAINS(refusalOf(makeVideo(m_scratch, "709.mp4", "-pix_fmt yuv420p -vf setparams=colorspace=bt709")),
                        "not BT.601");
        VERIFY_CONTAINS(refusalOf(makeVideo(m_scratch, "odd.mkv", "-s 95x64 -c:v ffv1")), "odd width");
        runFfmpeg("-i " + plain + " -c copy -metadata:s:v rotate=90 " + m_scratch.path("turned.mp4"));
        VERIFY_CONTAINS(refusalOf(m_scratch.path("turned.mp4")), "rotated");
    }
};

REGISTER_SUITE(OddVideosTest);

} // namespace umatscope::test

#include "OddVideosTest.moc"
