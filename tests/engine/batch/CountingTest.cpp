#include "engine/check/Dice.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"
#include "tests/support/Videos.h"

#include <QImage>

namespace umatscope::test {

class CountingTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const QString m_table = m_scratch.path("o.csv");

    static Finished run(const QString& words) { return runUmatscope(("run --json " + words).split(' ')); }
    static int countOf(const QString& words) { return run(words).at("objects").toInt(); }

    QStringList cellsOf(int row) const { return QString(contentOf(m_table)).split("\r\n").at(row).split(','); }
    QString cell(int row, const QString& column) const { return cellsOf(row).at(cellsOf(0).indexOf(column)); }

    QString saveBoxes(const QString& name, const std::vector<std::pair<cv::Rect, int>>& boxes, int type = CV_8U) const {
        cv::Mat image = cv::Mat::zeros(30, 40, type);
        for (const auto& [box, value] : boxes)
            image(box).setTo(value);
        return m_scratch.save(name, fromMat(image));
    }

private slots:
    void theManualsJobsGiveTheTrueCounts() {
        const QString nuclei =
            ":/samples/nuclei.png --before blur:1 --thresh otsu --truth :/samples/nuclei-truth.png --objects " +
            m_table;
        QCOMPARE_LT(countOf(nuclei), 60);
        const Finished split = run(nuclei + " --after split --verify");
        QCOMPARE(split.at("objects").toInt(), 75);
        QCOMPARE(split.at("score.object_f1").toDouble(), 1.0);
        const QString dish = ":/samples/dish.png --thresh otsu --after split:0.5 --objects " + m_table;
        QCOMPARE_GT(countOf(dish), 120);
        QCOMPARE(countOf(dish + " --within ellipse:256,192,164,164 --verify"), 60);
    }

    void measuresAndLabelsAreScikitImages() {
        cv::Mat smooth;
        cv::GaussianBlur(toMat(randomImage({203, 117, 3})), smooth, {}, 1.3);
        const QString image = m_scratch.save("colours.png", fromMat(smooth));
        const QString labels = m_scratch.path("labels.tif");
        for (const char* device : {"", " --device host"}) {
            const int count = countOf(
                image +
                " --channel green --thresh 131 --measure all --measure-in red --pixel-size 0.5um --verify --objects " +
                m_table + " --labels " + labels + device);
            const Finished checked = runProgram("/usr/bin/python3", {dataPath("measures.py"), m_table, labels, image});
            QVERIFY2(checked.out.toInt() == count && count > 100, qPrintable(checked.err));
        }
        QCOMPARE(readImage(labels).image.depth(), Depth::U16);
        QVERIFY((readImage(labels).metadata.pixelSize == PixelSize{0.5, 0.5, "µm"}));
    }

    void onlyTheColumnsThatAreAskedForFollowTheReleasedOnes() {
        const QString box = saveBoxes("box.png", {{{2, 2, 3, 4}, 200}}) + " --objects " + m_table;
        run(box);
        QCOMPARE(cellsOf(0).last(), "unit");
        run(box + " --measure feret --measure sum");
        QCOMPARE(cellsOf(0).mid(14).join(' '), "unit channel z t feret sum calibrated_feret length_unit");
        QCOMPARE(cellsOf(1).mid(14).join(' '), " \"grey\" 1 1 5 2400  ");
        run(box + " --measure feret --pixel-size 4x1.25mm");
        QCOMPARE(cell(1, "calibrated_feret"), "13");
        for (const char* wrong : {" --measure volume", " --pixel-size 3", " --after keep:area=9..2",
                                  " --after keep:volume=1..", " --within ellipse:1,2,3", " --within polygon:1,2,3,4"})
            QVERIFY2(run(box + wrong).status == 2, wrong);
        VERIFY_CONTAINS(run(box + " --measure-in DAPI").err, "cannot measure in the channel DAPI");
        VERIFY_CONTAINS(run(box + " --after keep:calibrated_area=1..").err, "--pixel-size");
    }

    void keepTakesAnyColumnAndItsBoundsCountAsWithin() {
        const QString boxes =
            saveBoxes("boxes.png", {{{1, 1, 4, 4}, 150}, {{8, 1, 20, 1}, 200}, {{8, 8, 10, 10}, 250}}) +
            " --verify --objects " + m_table + " --after keep:";
        for (const auto& [rule, count] : {std::pair{"area=16..20", 2},
                                          {"area=17..", 2},
                                          {"mean=..199", 1},
                                          {"circularity=0.6..", 2},
                                          {"sum_grey=4000..4000", 1},
                                          {"solidity=..0.5", 0}})
            QVERIFY2(run(boxes + rule).at("objects") == count, rule);
    }

    void anAreaLimitsEveryFrameAndTravelsInItsRecipe() {
        const QString white = saveBoxes("white.png", {{{0, 0, 40, 30}, 255}}) + " --objects " + m_table;
        for (const auto& [area, pixels] :
             {std::pair{"ellipse:10,10,5,5", "81"}, {"polygon:1.5,1.5,11.5,1.5,11.5,5.5,1.5,5.5", "40"}}) {
            run(white + " --within " + area);
            QCOMPARE(cell(1, "area"), pixels);
        }
        const QString mask = saveBoxes("mask.png", {{{5, 5, 7, 3}, 1}});
        const QString recipe = m_scratch.path("r.json");
        run(white + " --within " + mask + " --pixel-size 2nm --save-recipe " + recipe);
        VERIFY_CONTAINS(QString(contentOf(recipe)), "./mask.png");
        run(white + " --recipe " + recipe);
        QCOMPARE(cell(1, "calibrated_area"), "84");
        VERIFY_CONTAINS(run(":/samples/dish.png --within " + mask).err, "40 x 30, and the image 512 x 384");
        VERIFY_CONTAINS(run(white + " --within ellipse:90,90,5,5").err, "none of its");
        QCOMPARE(run(white + " --within " + mask + " -o " + mask).status, 1);

        const QString video = makeVideo(m_scratch, "clip.mp4", "-pix_fmt yuv420p");
        const Finished frames =
            run(video + " --page all --within ellipse:10,10,5,5 --measure-in red --objects " + m_table);
        QCOMPARE(frames.at("image.nodata_pixels", 49).toInt(), 96 * 64 - 81);
        QCOMPARE(countOf(":/samples/dish.png --objects " + m_table + " --recipe " +
                         dataPath("stored/v1/recipe-within.json")),
                 60);
    }

    void theScoreCountsPixelsAndMatchedObjects() {
        const QString image = saveBoxes("found.png", {{{0, 0, 10, 10}, 255}, {{20, 0, 10, 10}, 255}});
        const QString labels =
            saveBoxes("true.png", {{{0, 0, 10, 6}, 700}, {{0, 6, 10, 4}, 9}, {{20, 0, 10, 5}, 3}}, CV_16U);
        const Finished scored = run(image + " --verify --truth " + labels);
        QCOMPARE(scored.at("score.precision").toDouble(), 0.75);
        QCOMPARE(scored.at("score.recall").toDouble(), 1.0);
        QCOMPARE(scored.at("score.dice").toDouble(), 6.0 / 7);
        // Only the first box matches, since half of the union is not enough.
        QCOMPARE(scored.at("score.object_f1").toDouble(), 0.4);
        QCOMPARE(run(image + " --truth " + image).at("score.object_f1").toDouble(), 1.0);
        QCOMPARE(run(image + " --within polygon:-1,-1,15,-1,15,20,-1,20 --truth " + labels).at("score.dice").toDouble(),
                 1.0);
        VERIFY_CONTAINS(run(":/samples/dish.png --truth " + labels).err,
                        "the truth is 40 x 30, and the image 512 x 384");
        VERIFY_CONTAINS(run(image + " --type trunc --truth " + labels).err, "binary");
    }

    void aPalettesIndicesAreTheLabelsUnlessALaterOneIsBlack() {
        const QString image = saveBoxes("two.png", {{{0, 0, 10, 10}, 255}, {{20, 0, 10, 10}, 255}});
        const auto scoreWith = [&](const QList<QRgb>& colours, int ground) {
            QImage truth(40, 30, QImage::Format_Indexed8);
            truth.setColorTable(colours);
            for (int i = 0; i < 40 * 30; ++i)
                truth.setPixel(i % 40, i / 40, i / 40 < 10 && i % 20 < 10 ? 1 - ground : ground);
            truth.save(m_scratch.path("palette.png"));
            return run(image + " --truth " + m_scratch.path("palette.png")).at("score.dice").toDouble();
        };
        QCOMPARE(scoreWith({0xff2040c0, 0xffff0000}, 0), 1.0);
        QCOMPARE(scoreWith({0xffffffff, 0xff000000}, 1), 1.0);
        VERIFY_CONTAINS(run(":/samples/rocket.jpg --truth :/samples/rocket.jpg").err, "JPEG alters values");
        const QString video = makeVideo(m_scratch, "pages.mkv", "-c:v ffv1 -pix_fmt gray");
        VERIFY_CONTAINS(run(image + " --truth " + video).err, "the truth has 50 pages");
        VERIFY_CONTAINS(run(image + " --within " + video).err, "an area is one for all pages");
    }

    void aStacksLabelsWidenWhenALaterPageNeedsIt() {
        const QString stack = m_scratch.path("stack.tif");
        const Finished made = runProgram(
            "/usr/bin/python3", {"-c",
                                 "import cv2, numpy, sys\npages = numpy.zeros((2, 520, 520), 'u1')\npages[0, 1, 1] = "
                                 "pages[1, ::2, ::2] = 255\ncv2.imwritemulti(sys.argv[1], list(pages))",
                                 stack});
        QCOMPARE(made.status, 0);
        const QString folder = m_scratch.path("out") + '/';
        QCOMPARE(run(stack + " --page all --labels " + folder + " --overlay " + folder + " --objects " + m_table +
                     " --values " + m_scratch.path("values.csv"))
                     .rows()
                     .size(),
                 2);
        QCOMPARE(contentOf(m_table).count('\n'), 2 + 260 * 260);
        VERIFY_CONTAINS(contentOf(m_scratch.path("values.csv")),
                        "--labels stack-labels.tif --overlay stack-overlay.tif");
        QCOMPARE(readImage(folder + "stack-labels.tif").image.depth(), Depth::S32);
        QCOMPARE(readImage(folder + "stack-labels.tif", 2).image.at(518, 518), 260.0 * 260);
        QCOMPARE(readImage(folder + "stack-overlay.tif").image.pixel(1, 1), (std::vector{255.0, 90.0, 95.0}));
    }
};

REGISTER_SUITE(CountingTest);

} // namespace umatscope::test

#include "CountingTest.moc"
