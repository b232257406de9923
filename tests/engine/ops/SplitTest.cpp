#include "engine/ops/split/Split.h"
#include "engine/chain/Engine.h"
#include "engine/check/Dice.h"
#include "engine/ops/objects/HostObjects.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

class SplitTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    Engine m_engine{m_scratch.storage()};

    /// The device's result, which must be the host's.
    Image splitOf(const Image& mask, double tolerance) {
        Evaluation made =
            m_engine.evaluator.evaluate({.source = mask,
                                         .chain = recipeOf(QString("--thresh 0 --after split:%1").arg(tolerance)).chain,
                                         .keepsAll = true});
        if (made.report().device.kind == DeviceKind::Host || made.verify() != 0)
            throw Error("the device and the host differ");
        return fromMat(toMat(made.download()).clone());
    }

    static std::uint32_t countIn(const Image& mask, Connectivity connectivity = Connectivity::Corners) {
        return HostLabels::ofMask(mask, connectivity).count;
    }

    static Image smoothNoise(int width, int height, double sigma, int level) {
        cv::Mat smooth;
        cv::GaussianBlur(toMat(randomImage({width, height})), smooth, {}, sigma);
        return fromMat(cv::Mat(smooth > level));
    }

private slots:
    void distancesAreThoseToTheNearestClearPixel() {
        for (const int level : {60, 110, 128}) {
            const HostMask mask = HostMask::ofNonZero(smoothNoise(61, 47, 0.8, level));
            std::vector<std::uint32_t> expected(mask.pixels().size(), 65535U * 65535U);
            for (int from = 0; from < 61 * 47; ++from) {
                for (int to = 0; to < 61 * 47; ++to) {
                    const cv::Point way(from % 61 - to % 61, from / 61 - to / 61);
                    expected[from] =
                        mask.pixels()[to] == 0 ? std::min<std::uint32_t>(expected[from], way.dot(way)) : expected[from];
                }
            }
            QVERIFY(squaredDistances(mask) == expected);
        }
    }

    void twoDiscsPartUnlessTheToleranceExceedsTheirNeck() {
        cv::Mat mask = cv::Mat::zeros(70, 110, CV_8U);
        for (const int x : {35, 67})
            cv::circle(mask, {x, 35}, 20, 255, cv::FILLED);
        // The radius is 20, and the neck's is 12.
        const Image parted = splitOf(fromMat(mask), 7);
        QCOMPARE(countIn(parted), 2U);
        QCOMPARE(countIn(parted, Connectivity::Edges), 2U);
        QCOMPARE_LE(countDifferences(parted, fromMat(mask)), 30U);
        QCOMPARE(countDifferences(splitOf(fromMat(mask), 9), fromMat(mask)), 0U);
    }

    void theDeviceEqualsTheHostOnNoiseOfAnyGrain() {
        for (const double sigma : {0.3, 1.0, 3.0, 9.0}) {
            const Image mask = smoothNoise(517, 301, sigma, 126);
            std::uint32_t parts = UINT32_MAX;
            for (const double tolerance : {0.0, 0.5, 2.0, 1000.0})
                parts = countIn(splitOf(mask, tolerance));
            QCOMPARE(parts, countIn(mask));
            QCOMPARE_GT(countIn(splitOf(mask, 0)), parts);
        }
    }

    void largeDiscsTakeTheWayForFarRows() {
        cv::Mat mask = cv::Mat::zeros(700, 1000, CV_8U);
        for (const cv::Point3i& disc : {cv::Point3i(250, 300, 240), {640, 380, 210}, {900, 620, 150}})
            cv::circle(mask, {disc.x, disc.y}, disc.z, 255, cv::FILLED);
        QCOMPARE(countIn(splitOf(fromMat(mask), 2)), 3U);
    }

    void hardMasksStayWhole() {
        for (const char* pattern : {"spiral", "checkerboard", "full", "column", "empty"}) {
            const Image mask = fromMat(cv::Mat(toMat(hardMask(pattern, 256)) > 0));
            QVERIFY2(countDifferences(splitOf(mask, 0.5), mask) == 0, pattern);
        }
        Image row({70'000, 1});
        toMat(row).setTo(255).col(3).setTo(0);
        QCOMPARE(countDifferences(splitOf(row, 0.5), row), 0U);
    }
};

REGISTER_SUITE(SplitTest);

} // namespace umatscope::test

#include "SplitTest.moc"
