#include "engine/base/Text.h"
#include "engine/check/Dice.h"
#include "engine/check/Trial.h"
#include "engine/ops/hsv/Hsv.h"
#include "gui/core/Format.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

/// The chain's steps against other programs, in the form for the default device and in that for a GPU.
class StepsTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;
    Engine m_usual{m_scratch.storage()};
    Engine m_asGpu{m_scratch.storage(), {}, DeviceKind::Gpu};

    void expect(const Image& image, const QString& options, const cv::Mat& expected, std::size_t allowed = 0) {
        for (Engine* engine : {&m_usual, &m_asGpu}) {
            const std::size_t wrong =
                countDifferences(runOn(*engine, {image, recipeOf(options).chain}).picture, fromMat(expected));
            QVERIFY2(wrong <= allowed, qPrintable(QString("%1: %2 pixels").arg(options).arg(wrong)));
        }
    }

    /// Leaves the prepared image as it is.
    static QString keeping() { return " --type trunc --thresh inf"; }

private slots:
    void aMedianOfAnySizeEqualsOpenCv() {
        for (const Shape& shape : {Shape{531, 300}, Shape{67, 41, 3}, Shape{1, 9}}) {
            const Image image = randomImage(shape);
            for (const int size : {1, 7, 31, 255}) {
                cv::Mat expected;
                cv::medianBlur(toMat(image), expected, size);
                const QString options = QString("--before median:%1").arg(size) + keeping();
                expect(image, options, expected);
                VERIFY_SAME_PIXELS(runOn(m_usual, {image, recipeOf(options).chain, "host"}).picture, fromMat(expected));
            }
        }
    }

    /// OpenCV has none at these depths, so the host version is the oracle.
    void aWideMedianOfDeepSamplesEqualsTheHosts() {
        for (const Shape& shape : {Shape{97, 75, 1, Depth::U16}, Shape{40, 37, 3, Depth::S8},
                                   Shape{70, 3, 1, Depth::F32}, Shape{36, 70, 1, Depth::F64}}) {
            const Image image = randomImage(shape);
            for (const int size : {1, 7, 11, 13, 31}) {
                for (Engine* engine : {&m_usual, &m_asGpu}) {
                    const Request request{.source = image,
                                          .chain = recipeOf(QString("--before median:%1").arg(size)).chain,
                                          .keepsAll = true};
                    QCOMPARE(engine->evaluator.evaluate(request).countWrong(0), 0U);
                }
            }
            VERIFY_CONTAINS(errorOf([&] {
                                runOn(m_usual, {image, recipeOf("--before median:33").chain});
                            }),
                            "up to 31");
        }
    }

    void preparingEqualsOpenCv() {
        for (const Shape& shape : {Shape{1101, 71}, Shape{67, 41, 3}, Shape{90, 33, 1, Depth::U16},
                                   Shape{33, 90, 1, Depth::F32}, Shape{1, 9}}) {
            const Image image = randomImage(shape);
            cv::Mat expected;
            for (const int size : {3, 5}) {
                cv::medianBlur(toMat(image), expected, size);
                expect(image, QString("--before median:%1").arg(size) + keeping(), expected);
            }
            for (const int size : {1, 4, 15, 201}) {
                for (const auto& [step, kind] :
                     {std::pair{"tophat", cv::MORPH_TOPHAT}, {"blackhat", cv::MORPH_BLACKHAT}}) {
                    cv::morphologyEx(toMat(image), expected, kind, cv::Mat::ones(size, size, CV_8U));
                    expect(image, QString("--before %1:%2").arg(step).arg(size) + keeping(), expected);
                }
            }
        }
    }

    void morphologyEqualsOpenCv() {
        const Image coins = readImage(":/samples/coins.png").image;
        const cv::Mat mask = toMat(coins) > 110;
        for (const int size : {1, 2, 3, 5, 8, 21, 71}) {
            for (const auto& [step, kind] : {std::pair{"erode", cv::MORPH_ERODE},
                                             {"dilate", cv::MORPH_DILATE},
                                             {"open", cv::MORPH_OPEN},
                                             {"close", cv::MORPH_CLOSE}}) {
                cv::Mat expected;
                cv::morphologyEx(mask, expected, kind, cv::getStructuringElement(cv::MORPH_ELLIPSE, {size, size}));
                expect(coins, QString("--thresh 110 --after %1:%2").arg(step).arg(size), expected);
            }
        }
    }

    void masksEqualThoseOfOtherPrograms() {
        const Image coins = readImage(dataPath("skimage/coins.tif")).image;
        for (const QStringList& row : tableRows("skimage/masks.tsv"))
            expect(coins, row[0], toMat(readImage(dataPath("skimage/" + row[1])).image).clone());
    }

    void boundsEqualInRange() {
        cv::Mat expected;
        for (const Shape& shape : {Shape{131, 20}, Shape{50, 20, 3}}) {
            const Image image = randomImage(shape);
            cv::inRange(toMat(image), cv::Scalar::all(40), cv::Scalar::all(200), expected);
            expect(image, "--range 39.5,200.5", expected);
            expect(image, "--range 40,200 --type binary-inv", ~expected);
        }
        expect(rowImage(Depth::F32, {-1, 0.5, qQNaN(), 2}), "--range -1,0.5 --maxval 1",
               toMat(rowImage(Depth::F32, {1, 1, 0, 0})).clone());
    }

    void everyColourHasOpenCvsHsv() {
        Image colours({4096, 4096, 3});
        toMat(colours).forEach<cv::Vec3b>([](cv::Vec3b& colour, const int* at) {
            colour = cv::Vec3b(at[0] / 16, at[1] / 16, at[0] % 16 * 16 + at[1] % 16);
        });
        cv::Mat hsv;
        cv::Mat reds;
        cv::Mat oranges;
        cv::cvtColor(toMat(colours), hsv, cv::COLOR_RGB2HSV);
        cv::inRange(hsv, cv::Scalar(170, 50, 30), cv::Scalar(179, 201, 240), reds);
        cv::inRange(hsv, cv::Scalar(0, 50, 30), cv::Scalar(17, 201, 240), oranges);
        expect(colours, "--hsv 0,17,50,201,30,240", oranges);
        expect(colours, "--hsv 170,17,50,201,30,240", reds | oranges);
        const auto found = hsv.at<cv::Vec3b>(3200, 500);
        QCOMPARE(hsvOf(200, 31, 4), (std::array<int, 3>{found[0], found[1], found[2]}));
    }

    void aGpusTilesMeetWithoutSeams() {
        for (const Shape& shape : {Shape{777, 150}, Shape{250, 65}, Shape{3, 2}, Shape{515, 35, 1, Depth::U16}}) {
            for (const char* options :
                 {"--before blur:2", "--before blur:11", "--local mean --window 31 --offset 2",
                  "--local mean --window 129", "--local gaussian --window 31", "--local sauvola",
                  "--local niblack --window 3", "--local wolf --window 51", "--local nick", "--local phansalkar"}) {
                const Verdict verdict = tryChain(m_asGpu, {randomImage(shape), recipeOf(options).chain});
                QVERIFY2(verdict.wasCompared && verdict.disagreement.empty(),
                         qPrintable(options + (": " + qs(verdict.disagreement))));
            }
        }
    }

    void anUnsuitedRGetsANotice() {
        const auto noticesOf = [&](Depth depth, double top, const QString& options) {
            return qs(join(runOn(m_usual, {rowImage(depth, {0, top, 1}), recipeOf(options).chain}).report.notices, ""));
        };
        VERIFY_CONTAINS(noticesOf(Depth::U16, 4000, "--local sauvola"), "Try 2047.5");
        VERIFY_CONTAINS(noticesOf(Depth::F32, 255, "--local phansalkar"), "Try 127.5");
        QCOMPARE(noticesOf(Depth::U16, 4000, "--local sauvola --r 2000"), "");
        QCOMPARE(noticesOf(Depth::F32, 1, "--local bernsen"), "");
    }

    void invertingEqualsTheInverseThreshold() {
        const Image image = randomImage({67, 19, 1, Depth::U16});
        // Above 65535 nothing is selected, so no pixel shows the mask's value.
        for (const double thresh : {30000, 65535}) {
            cv::Mat expected;
            cv::threshold(toMat(image), expected, thresh, 7, cv::THRESH_BINARY_INV);
            const QString options = QString("--thresh %1 --maxval 7 --after invert").arg(thresh);
            expect(image, options, expected);
            VERIFY_SAME_PIXELS(runOn(m_usual, {image, recipeOf(options).chain, "host"}).picture, fromMat(expected));
        }
    }

    void cleaningNeedsAMask() {
        const auto refusal = [&](const Shape& shape, const QString& options) {
            return errorOf([&] { runOn(m_usual, {randomImage(shape), recipeOf(options).chain}); });
        };
        VERIFY_CONTAINS(refusal({9, 9}, "--type trunc --after open"),
                        "open needs a binary result of one channel, and the type is trunc");
        VERIFY_CONTAINS(refusal({9, 9, 3}, "--after fill-holes"), "has 3 channels");
        VERIFY_CONTAINS(refusal({9, 9}, "--hsv 0,9,0,9,0,9"), "this one is grey");
    }
};

REGISTER_SUITE(StepsTest);

} // namespace umatscope::test

#include "StepsTest.moc"
