#include "engine/ops/automatic/AutoThresh.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

class AutoThreshTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;
    Engine m_engine{m_scratch.storage()};

    Ran run(const Image& image, const QString& method = "otsu", const Value& region = {}) {
        const Chain chain = chainOf({{"maxval", 1.0}, {"method", method.toStdString()}, {"region", region}});
        return runOn(m_engine, {image, chain});
    }

    double threshOf(const Image& image, const QString& method = "otsu") { return run(image, method).thresh(); }

private slots:
    void photographsGiveTheKnownValues() {
        const QStringList methods{"otsu", "triangle", "li", "yen", "isodata", "mean", "minimum"};
        for (const QStringList& row : tableRows("thresholds.tsv")) {
            const Image image = readImage(":/samples/" + row[0]).image;
            QStringList found{row[0]};
            for (const QString& method : methods)
                found << QString::number(threshOf(image, method));
            QCOMPARE(found, row);
        }
    }

    void equalsImageJ() {
        const QStringList methods{"default", "huang",      "intermodes",   "maxentropy", "minerror",
                                  "moments", "percentile", "renyientropy", "shanbhag"};
        const auto valuesFor = [&](const Image& image) {
            QStringList found;
            for (const QString& method : methods)
                found << QString::number(threshOf(image, method));
            return found.join(' ');
        };
        QCOMPARE(valuesFor(readImage(":/samples/camera.png").image), "103 79 111 140 65 136 152 141 144");
        QCOMPARE(valuesFor(readImage(":/samples/cell.png").image), "53 35 132 80 101 75 67 80 197");
        QCOMPARE(valuesFor(readImage(":/samples/coins.png").image), "107 97 101 123 53 109 86 114 115");
        QCOMPARE(valuesFor(readImage(":/samples/text.png").image), "107 129 104 94 136 112 135 93 80");
        for (const QStringList& row : tableRows("imagej.tsv")) {
            QList<double> samples;
            const QStringList counts = row[0].split(',');
            for (int value = 0; value < counts.size(); ++value)
                samples.insert(samples.size(), counts[value].toInt(), value);
            QCOMPARE(valuesFor(rowImage(Depth::U8, samples)), row.mid(1).join(' '));
        }
    }

    void everyMethodFindsItsPlaceOnDeepData() {
        const Image coins = readImage(":/samples/coins.png").image;
        Dice dice(3);
        const Image deep = makeImage(coins.width(), coins.height(), Depth::U16,
                                     [&](int x, int y) { return 256 * coins.at(x, y) + dice.between(0, 255); });
        const Image floats =
            makeImage(coins.width(), coins.height(), Depth::F32, [&](int x, int y) { return deep.at(x, y) / 256; });
        // Shanbhag, the entropies and MinError are left out, since they depend on how fine the bins are.
        for (const char* method : {"default", "huang", "intermodes", "moments", "percentile"}) {
            QVERIFY2(std::abs(threshOf(deep, method) / 256 - threshOf(coins, method)) < 4, method);
            QVERIFY2(std::abs(threshOf(floats, method) - threshOf(coins, method)) < 4, method);
        }
    }

    void multiOtsuEqualsScikitImage() {
        for (const QStringList& row : tableRows("skimage/classes.tsv")) {
            const Image image =
                readImage(row[0].endsWith(".png") ? ":/samples/" + row[0] : dataPath("skimage/" + row[0])).image;
            const Ran ran = runOn(m_engine, {image, chainOf({{"classes", row[1].toDouble()}, {"maxval", 240.0}})});
            const NumberList found = ran.report.selection().list("thresholds");
            const QStringList expected = row[2].split(',');
            QCOMPARE(std::ssize(found), expected.size());
            for (int i = 0; i < expected.size(); ++i)
                QVERIFY2(std::abs(found[i] - expected[i].toDouble()) < 1e-8,
                         qPrintable(row.join(' ') + ": " + qs(valueText(found))));
            const QList<double> samples = samplesOf(image);
            const QList<double> levels = samplesOf(ran.picture);
            for (qsizetype i = 0; i < samples.size(); i += 7) {
                const auto passed = std::ranges::count_if(found, [&](double thresh) { return samples[i] > thresh; });
                QCOMPARE(levels[i], 240.0 * static_cast<double>(passed) / static_cast<double>(found.size()));
            }
        }
    }

    void equalsOpenCv() {
        Dice dice(5);
        for (int round = 0; round < 300; ++round) {
            const std::array centres{dice.real(0, 255), dice.real(0, 255)};
            const double spread = dice.real(2, 60);
            const Image image = makeImage(dice.between(20, 90), 50, Depth::U8, [&](int x, int) {
                return centres.at(x % 3 / 2) + dice.real(-spread, spread) + dice.real(-spread, spread);
            });
            cv::Mat ignored;
            QCOMPARE(threshOf(image), cv::threshold(toMat(image), ignored, 0, 255, cv::THRESH_OTSU));
            QCOMPARE(threshOf(image, "triangle"),
                     std::clamp(cv::threshold(toMat(image), ignored, 0, 255, cv::THRESH_TRIANGLE), 0.0, 255.0));
        }
        const Image deep = randomImage({300, 200, 1, Depth::U16});
        cv::Mat ignored;
        QCOMPARE(threshOf(deep), cv::threshold(toMat(deep), ignored, 0, 255, cv::THRESH_OTSU));
    }

    void equalsScikitImageAtEveryDepth() {
        const QStringList methods{"li", "yen", "isodata", "mean", "minimum"};
        for (const QStringList& row : tableRows("skimage/global.tsv")) {
            const Image image = readImage(dataPath("skimage/" + row[0])).image;
            const Range range = finiteRange(image);
            for (int i = 0; i < methods.size(); ++i) {
                const QString title = row[0] + ' ' + methods[i];
                if (row[i + 1] == "none") {
                    VERIFY_CONTAINS(errorOf([&] { threshOf(image, methods[i]); }), "has no answer");
                    continue;
                }
                const double bins = Histogram::isBinned(image.depth()) ? 0.001 : 0;
                const double error =
                    std::abs(threshOf(image, methods[i]) - effectiveThresh(image.depth(), row[i + 1].toDouble()));
                QVERIFY2(error <= bins * (range.highest - range.lowest) / 256,
                         qPrintable(title + ": off by " + numberText(error)));
            }
        }
    }

    void aHotPixelDoesNotCoarsenLiOrTheMean() {
        const Image image = readImage(dataPath("work/hot-pixel.tif")).image;
        const Ran li = run(image, "li");
        QCOMPARE_LT(std::abs(li.thresh() - 119.1), 0.05);
        QCOMPARE(samplesOf(li.picture).count(1), 648);
        QCOMPARE_LT(std::abs(threshOf(image, "mean") - 69.93), 0.005);
    }

    void handlesWhatTripsOtherTools() {
        const Image speck = makeImage(3, 3, Depth::F32, [](int x, int y) { return x == 1 && y == 1 ? 0.003 : 0; });
        QCOMPARE(samplesOf(run(speck).picture), (QList<double>{0, 0, 0, 0, 1, 0, 0, 0, 0}));

        const Ran withNan = run(rowImage(Depth::F32, {0.1, 0.9, qQNaN()}));
        QCOMPARE(samplesOf(withNan.picture), (QList<double>{0, 1, 0}));
        VERIFY_CONTAINS(qs(withNan.report.notices.at(0)), "1 sample is NaN");

        QCOMPARE(threshOf(rowImage(Depth::U8, {50, 200})), 50);
        QCOMPARE(threshOf(rowImage(Depth::U8, {10, 20, 30})), 10);
        QCOMPARE(threshOf(makeImage(4096, 4096, Depth::U8, [](int x, int) { return x < 2048 ? 100 : 250; })), 100);
        QCOMPARE(threshOf(makeImage(3000, 3000, Depth::U8, [](int x, int y) { return x + y == 0 ? 200 : 10; })), 10);
        VERIFY_CONTAINS(errorOf([&] { run(rowImage(Depth::U8, {1, 2, 2, 3}), "minimum"); }), "minimum has no answer");
    }

    void aFlatImageGivesItsValue() {
        for (const AutoMethod& method : autoMethods()) {
            for (const Depth depth : allDepths) {
                const int side = depth == Depth::U8 ? 1 : 20;
                const Report report =
                    run(makeImage(side, side, depth, [](int, int) { return 42; }), qs(method.name)).report;
                QCOMPARE(report.selection().number("thresh"), 42);
                VERIFY_CONTAINS(qs(report.notices.at(0)), "flat");
            }
        }
    }

    void aRegionChoosesForTheWholeImage() {
        const Image framed = makeImage(100, 100, Depth::U8, [](int x, int y) {
            return std::min({x, y, 99 - x, 99 - y}) < 33 ? 255 : x < 50 ? 140 : 155;
        });
        QCOMPARE(threshOf(framed), 155);
        const Ran outcome = run(framed, "otsu", Rect{35, 35, 30, 30});
        QCOMPARE(outcome.thresh(), 140);
        QCOMPARE(outcome.picture.at(0, 0), 1);

        const QString file = m_scratch.save("framed.png", framed);
        QCOMPARE(runUmatscope({"run", file, "--thresh", "Otsu", "--region", "35,35,30,30", "--json", "--verify"})
                     .at("thresh"),
                 140);
        VERIFY_CONTAINS(runUmatscope({"run", file, "--thresh", "li", "--region", "90,0,11,5"}).err,
                        "does not lie inside the 100 x 100 image");
    }
};

REGISTER_SUITE(AutoThreshTest);

} // namespace umatscope::test

#include "AutoThreshTest.moc"
