#include "engine/files/ImageWriter.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/TiffMaker.h"
#include "tests/support/Videos.h"

#include <bit>
#include <tiffio.h>

namespace umatscope::test {

/// The right counts and measures where bands, no-data, areas, truths and users' kernels meet.
class BandsAndMasksTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const QString m_table = m_scratch.path("o.csv");
    const QString m_white = m_scratch.save("white.png", makeImage(40, 30, Depth::U8, [](int, int) { return 255; }));

    Finished run(const QString& words) const {
        return runUmatscope(("run --json --objects " + m_table + ' ' + words).split(' '));
    }
    int countOf(const QString& words, int row = 0) const { return run(words).at("objects", row).toInt(-1); }
    QString cell(const QString& column) const {
        const QStringList rows = QString(contentOf(m_table)).split("\r\n");
        return rows.at(1).split(',').at(rows[0].split(',').indexOf(column));
    }
    QString saveTiff(const QString& name, const QList<TiffPage>& pages) const {
        writeTestTiff(m_scratch.path(name), pages);
        return m_scratch.path(name);
    }

    /// Masks of 40 x 30 whose left half is set, and whose right half has no data in one way each.
    QStringList halfMasks() const {
        const auto halves = [](Depth depth, double right) {
            return makeImage(40, 30, depth, [=](int x, int) { return x < 20 ? 1 : right; });
        };
        writeImage({halves(Depth::U8, 9), {.noData = 9}}, toPath(m_scratch.path("tagged.tif")));
        writeImage({halves(Depth::U8, 1), {}, false, makeImage(40, 30, Depth::U8, [](int x, int) { return x >= 20; })},
                   toPath(m_scratch.path("masked.tif")));
        return {
            m_scratch.path("tagged.tif"), m_scratch.path("masked.tif"),
            m_scratch.save("nan.tif", halves(Depth::F32, NAN)),
            saveTiff(
                "clear.tif",
                {{.width = 40, .height = 30, .samples = 2, .extraSamples = {2}, .stored = [](int x, int, int sample) {
                      return sample == 1 && x >= 20 ? 0 : 255;
                  }}})};
    }

private slots:
    void anyBandIsMeasuredWhicheverIsThresholded() {
        const auto tens = [](int, int, int band) { return 10 * (band + 1); };
        for (const TiffPage& form : QList<TiffPage>{
                 {.samples = 5, .extraSamples = {0, 0, 0, 0}, .stored = tens},
                 {.samples = 4, .photometric = 2, .extraSamples = {0}, .stored = tens},
                 {.samples = 4, .bits = 16, .photometric = 2, .planar = true, .extraSamples = {0}, .stored = tens}}) {
            const QString bands =
                saveTiff("bands.tif", {form}) + " --thresh 5 --measure-in 4,2 --after keep:mean_4=40..40";
            for (const char* channel : {"", " --channel 1", " --channel 3", " --channel 4"}) {
                QCOMPARE(countOf(bands + channel), 1);
                QCOMPARE(cell("mean_4") + ' ' + cell("mean_2"), "40 20");
            }
        }
    }

    void theOtherBandsNoDataIsLeftOutOfItsMeasures() {
        const auto measured = [&](int columnsWithout) {
            const auto stored = [=](int x, int, int band) {
                return std::bit_cast<std::uint32_t>(band == 1 && x < columnsWithout ? -9999.F : 10.F);
            };
            run(saveTiff("gap.tif", {{.width = 10,
                                      .height = 10,
                                      .samples = 3,
                                      .bits = 32,
                                      .sampleFormat = 3,
                                      .photometric = 2,
                                      .stored = stored}}) +
                " --nodata -9999 --channel red --thresh 0.5 --measure-in green");
            return cell("area") + ' ' + cell("mean_green") + ' ' + cell("sum_green");
        };
        QCOMPARE(measured(3), "100 10 700");
        QCOMPARE(measured(10), "100 nan 0");
    }

    void whereAMaskHasNoDataIsOutside() {
        for (const QString& mask : halfMasks()) {
            QCOMPARE(countOf(m_white + " --within " + mask), 1);
            QCOMPARE(cell("area"), "600");
        }
    }

    void whereATruthHasNoDataCountsOnNeitherSide() {
        const QString found = m_scratch.save("found.png", makeImage(40, 30, Depth::U8, [](int x, int y) {
                                                 return x < 25 || (x > 30 && y > 9) ? 255 : 0;
                                             }));
        for (const QString& truth : halfMasks()) {
            const Finished scored = run(found + " --truth " + truth);
            QCOMPARE(scored.at("objects").toInt(), 2);
            for (const QString score : {"precision", "recall", "object_f1"})
                QCOMPARE(scored.at("score." + score).toDouble(), 1.0);
            VERIFY_CONTAINS(scored.out, "count on neither side");
        }
    }

    void aLossyTruthIsRefusedByItsContent() {
        const auto disc = [](int x, int y, int /*sample*/ = 0) { return std::hypot(x - 17, y - 13) < 11 ? 255 : 0; };
        const QString mask = m_scratch.save("disc.png", makeImage(40, 30, Depth::U8, disc));
        const auto coded = [&](const QString& name, const QString& options) {
            runFfmpeg("-i " + mask + ' ' + options + ' ' + m_scratch.path(name));
            return m_scratch.path(name);
        };
        for (const QString& lossy :
             {coded("named.png", "-f mjpeg"), coded("a.webp", ""), coded("a.mp4", "-pix_fmt yuv420p"),
              coded("a.avi", "-c:v mjpeg"), coded("a.jp2", "-c:v jpeg2000 -pred dwt97int"),
              saveTiff("jpeg.tif", {{.width = 40, .height = 30, .compression = COMPRESSION_JPEG, .stored = disc}})}) {
            VERIFY_CONTAINS(run(mask + " --truth " + lossy).err, "cannot serve as a mask");
            VERIFY_CONTAINS(run(mask + " --within " + lossy).err, "cannot serve as a mask");
        }
        for (const QString& exact :
             {coded("b.webp", "-lossless 1"), coded("b.mkv", "-c:v ffv1"), coded("b.mp4", "-pix_fmt yuv420p -qp 0"),
              coded("b.jp2", "-c:v jpeg2000 -pred dwt53")})
            QVERIFY2(run(mask + " --truth " + exact).at("score.dice") == 1.0, qPrintable(exact));
        QVERIFY(QFile::copy(mask, m_scratch.path("png.jpg")));
        QCOMPARE(run(mask + " --truth " + m_scratch.path("png.jpg")).status, 0);
    }

    void aUsersKernelAndThePageBeforeKeepToTheArea() {
        const TiffPage page{.width = 64, .height = 40, .stored = [](int x, int y, int) {
                                return std::hypot(x - 15, y - 20) < 8 ? 100 : std::hypot(x - 50, y - 20) < 8 ? 250 : 10;
                            }};
        const QString still = saveTiff("still.tif", {page, page}) + " --within polygon:0,0,38,0,38,39,0,39";
        const Finished edited = run(still + " --thresh 70 --kernel :/kernels/naive-scalar.cl --verify");
        QCOMPARE(edited.at("objects").toInt(), 1);
        QCOMPARE(edited.at("differing_pixels").toInt(-1), 0);
        const QString motion = " --after kernel::/kernels/motion.cl";
        QCOMPARE(countOf(still + " --page all --thresh otsu" + motion, 1), 0);
        QCOMPARE(
            countOf(still + " --page 2 --thresh otsu --pixel-size 2um --after keep:calibrated_area=500.." + motion), 0);
    }

    void noDataOnThePageBeforeIsNoMotion() {
        const auto flat = [](int inHole) {
            return TiffPage{.stored = [=](int x, int y, int) { return x < 6 && y < 6 ? inHole : 50; }};
        };
        const QString stack = saveTiff("hole.tif", {flat(255), flat(50)}) + " --nodata 255 --page 2";
        QCOMPARE(countOf(stack + " --kernel :/kernels/motion.cl"), 0);
        QCOMPARE(countOf(stack + " --thresh 9 --after kernel::/kernels/motion.cl"), 0);
    }

    void twoStepsThatLookBackSeeTwoPagesBack() {
        // The square appears on page 2 and stays. So its motion appears on page 2 and goes on page 3.
        QList<TiffPage> pages;
        for (const int level : {0, 200, 200, 200})
            pages << TiffPage{.stored = [=](int x, int y, int) { return x < 9 && y < 9 ? level : 0; }};
        const QString words =
            saveTiff("step.tif", pages) + " --kernel :/kernels/motion.cl --after kernel::/kernels/motion.cl";
        const Finished all = run(words + " --page all");
        for (int page = 1; const int objects : {0, 1, 1, 0}) {
            QCOMPARE(all.at("objects", page - 1).toInt(-1), objects);
            QCOMPARE(countOf(words + " --page " + QString::number(page++)), objects);
        }
    }

    void aPageWithoutDataInTheAreaDoesNotEndItsStack() {
        const auto flat = [](int level) { return TiffPage{.stored = [=](int, int, int) { return level; }}; };
        const Finished all =
            run(saveTiff("cloud.tif", {flat(7), flat(200)}) + " --nodata 7 --page all --within ellipse:9,9,5,5");
        QCOMPARE((QList{all.at("objects").toInt(-1), all.at("objects", 1).toInt()}), (QList{0, 1}));
        VERIFY_CONTAINS(all.out, "no data within the area");
    }

    void shapeIsMeasuredInTheCalibratedPlane() {
        const QString wide =
            m_scratch.save("wide.png",
                           makeImage(100, 60, Depth::U8,
                                     [](int x, int y) { return std::hypot(x / 2.0 - 25, y - 30) < 20 ? 255 : 0; })) +
            " --after keep:circularity=0.95..1.05";
        QCOMPARE(countOf(wide + " --pixel-size 0.5x1um"), 1);
        QCOMPARE(countOf(wide + " --pixel-size 0.5um"), 0);
        QCOMPARE(countOf(wide), 0);
    }

    void theStairsOfASlantedEdgeAreNoNeck() {
        const QString rods =
            m_scratch.save("rods.png", makeImage(12 * 80, 80, Depth::U8, [](int x, int y) {
                               const int rod = x / 80;
                               const double angle = rod * 0.13;
                               const double along = (x % 80 - 40) * std::cos(angle) + (y - 40) * std::sin(angle);
                               const double across = (y - 40) * std::cos(angle) - (x % 80 - 40) * std::sin(angle);
                               return std::hypot(std::max(0.0, std::abs(along) - 25), across) < 6.01 ? 255 : 0;
                           }));
        QCOMPARE(countOf(rods + " --after split --verify"), 12);
        QCOMPARE_GT(countOf(rods + " --after split:0.5"), 12);
    }
};

REGISTER_SUITE(BandsAndMasksTest);

} // namespace umatscope::test

#include "BandsAndMasksTest.moc"
