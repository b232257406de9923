#include "engine/ops/local/DeviceLocal.h"
#include "engine/ops/local/HostLocal.h"
#include "gui/core/Format.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

class LocalTest : public QObject {
    Q_OBJECT

    Rig m_rig;
    DeviceLocal m_local;

    Image onDevice(const Image& image, const LocalParams& local, const ThresholdParams& output = {}) {
        UMat dst(m_rig.device);
        m_local.threshold(m_rig.cache, m_rig.upload(image), dst, output, local);
        return dst.download();
    }

    /// Bernsen has kernels of its own.
    static auto summingMethods() { return std::span(allLocalMethods).first<allLocalMethods.size() - 1>(); }

    /// The first rounds are one column, several work-groups wide, and one row.
    static Shape shapeFor(int round, Dice& dice, int channels, Depth depth) {
        return {round == 0 ? 1 : dice.between(2, round == 1 ? 4500 : 150), round == 2 ? 1 : dice.between(2, 40),
                channels, depth};
    }

private slots:
    void equalsTheHostVersion() {
        Dice dice(11);
        for (const Depth depth : {Depth::U8, Depth::U16, Depth::F32}) {
            for (const LocalMethod method : summingMethods()) {
                const ThresholdParams output{allThresholdTypes.at(dice.between(0, 1)), 0, 77};
                const int channels = dice.between(0, 2) == 0 ? 3 : 1;
                for (int round = 0; round < 12; ++round) {
                    const Image image = randomImage(shapeFor(round, dice, channels, depth), round);
                    const LocalParams local{method, 2 * dice.between(1, round % 3 == 0 ? 200 : 12) + 1,
                                            dice.real(-9, 9), dice.real(-0.5, 0.5)};
                    QCOMPARE(countLocalDifferences(image, output, local, onDevice(image, local, output)), 0U);
                }
            }
        }
    }

    void equalsOpenCv() {
        Dice dice(12);
        for (int round = 0; round < 60; ++round) {
            const Image image = randomImage({dice.between(1, 200), dice.between(1, 100)}, round);
            const LocalParams local{allLocalMethods.at(round % 2),
                                    3 + 2 * (round < 24 ? round / 4 : dice.between(7, 120)), dice.real(-6, 6)};
            const ThresholdParams output{allThresholdTypes.at(round / 2 % 2)};
            cv::Mat expected;
            cv::adaptiveThreshold(toMat(image), expected, 255, round % 2, static_cast<int>(output.type), local.window,
                                  local.offset);
            // OpenCV's own rounding moves a pixel now and then.
            const std::size_t allowed = 1 + image.shape().pixels() / 4000;
            QCOMPARE_LE(countDifferences(onDevice(image, local, output), fromMat(expected)), allowed);
            QCOMPARE_LE(countDifferences(hostLocalThreshold(image, output, local), fromMat(expected)), allowed);
        }
    }

    void equalsScikitImage() {
        for (const QStringList& row : tableRows("skimage/local.tsv")) {
            const Image image = readImage(dataPath("skimage/" + row[0])).image;
            const LocalParams local{.method = parseLocalMethod(row[1].toStdString()).value(),
                                    .window = row[2].toInt(),
                                    .k = row[3].toDouble()};
            const QList<double> expected = samplesOf(readImage(dataPath("skimage/" + row[4])).image);
            QCOMPARE(samplesOf(hostLocalThreshold(image, {}, local)), expected);
            QCOMPARE(samplesOf(onDevice(image, local)), expected);
        }
    }

    /// Mirrored far enough, an image needs no border rule. Its windows then lie inside it and take no short cut.
    void windowsPastTheImageEqualThoseOnAPaddedOne() {
        Dice dice(13);
        for (const Depth depth : {Depth::U8, Depth::F32}) {
            for (int round = 0; round < 48; ++round) {
                const LocalParams local{allLocalMethods.at(round % 4), 2 * dice.between(4, 40) + 1, 0.25};
                const Image image = randomImage({dice.between(1, 9), dice.between(1, 9), 1, depth}, round);
                const int margin = local.window / 2;
                cv::Mat padded;
                cv::copyMakeBorder(toMat(image), padded, margin, margin, margin, margin,
                                   round % 4 < 2 ? cv::BORDER_REPLICATE : cv::BORDER_REFLECT_101);
                const Image whole = hostLocalThreshold(fromMat(padded), {}, local);
                const Image expected = whole.view({margin, margin, image.width(), image.height()});
                VERIFY_SAME_PIXELS(hostLocalThreshold(image, {}, local), expected);
                VERIFY_SAME_PIXELS(onDevice(image, local), expected);
            }
        }
    }

    void theLargestWindowSuitsTinyImages() {
        for (const Shape& shape : {Shape{1, 1}, {64, 64}, {64, 64, 1, Depth::F32}}) {
            for (const LocalMethod method : summingMethods()) {
                const Image image = randomImage(shape);
                const LocalParams local{method, maxWindow, 0.5};
                QCOMPARE(countLocalDifferences(image, {}, local, onDevice(image, local)), 0U);
            }
        }
    }

    void sumsNeitherOverflowNorLosePrecision() {
        // One level below the top of the range, in rows whose totals pass 32 bits, with windows far past the image.
        for (const Depth depth : {Depth::U8, Depth::U16}) {
            const double top = limits(depth).highest;
            for (const auto& [width, window] : {std::pair{300'000, 101}, {40, 4095}, {40, maxWindow}}) {
                const Image image = makeImage(width, 3, depth, [&](int x, int) { return top - x % 2; });
                const Image expected = makeImage(width, 3, depth, [](int x, int) { return x % 2 == 0 ? 255 : 0; });
                VERIFY_SAME_PIXELS(onDevice(image, {LocalMethod::Niblack, window}), expected);
                const LocalParams mean{LocalMethod::Mean, window, 1};
                VERIFY_SAME_PIXELS(onDevice(image, mean), hostLocalThreshold(image, {}, mean));
            }
        }
    }

    void wildFloatsSpoilOnlyTheirOwnWindows() {
        const auto ripple = [](int x, int y) { return 1000 + (x + y) % 2 * 0.001; };
        const Image image = makeImage(64, 64, Depth::F32, [&](int x, int y) {
            return x == 2 && y == 2 ? -3e38 : x == 40 && y == 40 ? qQNaN() : ripple(x, y);
        });
        const Image expected = makeImage(64, 64, Depth::F32, [](int x, int y) { return (x + y) % 2 * 255; });
        const Rect beyond{6, 6, 50, 50};
        for (const LocalMethod method : {LocalMethod::Mean, LocalMethod::Gaussian, LocalMethod::Niblack}) {
            VERIFY_SAME_PIXELS(onDevice(image, {method, 5}).view(beyond), expected.view(beyond));
            QCOMPARE(finiteRange(onDevice(makeImage(30, 30, Depth::F32, [](int, int) { return 0.1; }), {method, 11}))
                         .highest,
                     0);
        }
    }
};

REGISTER_SUITE(LocalTest);

} // namespace umatscope::test

#include "LocalTest.moc"
