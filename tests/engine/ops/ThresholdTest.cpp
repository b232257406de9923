#include "engine/ops/threshold/DeviceThreshold.h"
#include "engine/ops/threshold/HostThreshold.h"
#include "gui/core/Format.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

class ThresholdTest : public QObject {
    Q_OBJECT

    Rig m_rig;

    static ThresholdParams randomParams(Dice& dice, ThresholdType type, const Image& image) {
        const Range range = isFloat(image.depth()) ? Range{-1000, 1000} : limits(image.depth());
        // Half of the thresholds equal a pixel, which tells > from >=.
        const double thresh = dice.between(0, 1) == 0 ? image.at(0, 0) : dice.real(range.lowest, range.highest);
        return {type, thresh, dice.real(range.lowest, range.highest)};
    }

private slots:
    void equalsHostAndOpenCv_data() {
        QTest::addColumn<int>("row");
        for (int row = 0; row < 35; ++row)
            QTest::newRow(qPrintable(qs(name(allDepths.at(row / 5))) + ' ' + qs(name(allThresholdTypes.at(row % 5)))))
                << row;
    }

    /// The rows pair every depth with every type and with every vector width.
    void equalsHostAndOpenCv() {
        QFETCH(int, row);
        Dice dice(row);
        const LaunchConfig launch{std::array{1, 2, 3, 7, 16, 64}.at(row % 6), vectorWidths.at((row + row / 5) % 5)};
        for (int round = 0; round < 12; ++round) {
            const Shape shape{round == 0 ? 1 : dice.between(1, 700), dice.between(1, 150), dice.between(1, 4),
                              allDepths.at(row / 5)};
            const Image image = randomImage(shape, round);
            const ThresholdParams params = randomParams(dice, allThresholdTypes.at(row % 5), image);
            const Image expected = openCvThreshold(image, params);
            VERIFY_SAME_PIXELS(hostThreshold(image, params), expected);

            UMat src = m_rig.upload(image);
            UMat dst = m_rig.upload(randomImage(shape, 99));
            threshold(m_rig.cache, src, dst, params, launch);
            VERIFY_SAME_PIXELS(dst.download(), expected);
            VERIFY_SAME_PIXELS(src.download(), image);
            threshold(m_rig.cache, src, src, params, launch);
            VERIFY_SAME_PIXELS(src.download(), expected);
        }
    }

    void viewsLeaveTheirNeighboursAlone() {
        Dice dice(7);
        for (int round = 0; round < 150; ++round) {
            const Shape shape{dice.between(1, 200), dice.between(1, 40), dice.between(1, 4),
                              round % 2 == 0 ? Depth::U8 : Depth::F32};
            const Rect from = dice.rectIn(shape);
            const Rect to{dice.between(0, shape.width - from.width), dice.between(0, shape.height - from.height),
                          from.width, from.height};
            const Image image = randomImage(shape, round);
            const Image guard = randomImage(shape, 1000 + round);
            const ThresholdParams params = randomParams(dice, ThresholdType::Binary, image);

            const UMat whole = m_rig.upload(guard);
            UMat part = whole.view(to);
            threshold(m_rig.cache, m_rig.upload(image).view(from), part, params, {.stride = 3});
            Image expected = guard.view(to);
            copyPixels(openCvThreshold(image.view(from), params), expected);
            VERIFY_SAME_PIXELS(whole.download(), guard);
            VERIFY_SAME_PIXELS(part.download(), expected);
        }
    }

    void edgeValues_data() {
        QTest::addColumn<Depth>("depth");
        QTest::addColumn<ThresholdParams>("params");
        QTest::addColumn<QList<double>>("input");
        QTest::addColumn<QList<double>>("expected");
        using enum ThresholdType;
        using enum Depth;
        const auto add = [](const char* title, Depth depth, ThresholdParams params, const QList<double>& input,
                            const QList<double>& expected) {
            QTest::newRow(title) << depth << params << input << expected;
        };
        const double nan = qQNaN();
        const double inf = qInf();
        const double top = limits(F32).highest;
        add("thresh is floored", U8, {Binary, 127.9, 255}, {127, 128}, {0, 255});
        add("negative thresh is floored", S16, {Binary, -1.5, 9}, {-2, -1}, {0, 9});
        add("maxval rounds to even", U8, {Binary, 0, 200.5}, {1}, {200});
        add("maxval rounds up to even", U8, {Binary, 0, 201.5}, {1}, {202});
        add("maxval saturates", U8, {Binary, 0, 300}, {1}, {255});
        add("negative maxval saturates", U8, {Binary, 0, -5}, {1}, {0});
        add("f32 thresh is narrowed", F32, {Binary, 0.1, 1}, {0.1, 0.11}, {0, 1});
        add("below u8", U8, {Binary, -1, 255}, {0, 255}, {255, 255});
        add("just below u8", U8, {Binary, -0.5, 255}, {0}, {255});
        add("below u8, inverted", U8, {BinaryInv, -1, 255}, {0, 255}, {0, 0});
        add("below u8, trunc", U8, {Trunc, -1, 255}, {0, 255}, {0, 0});
        add("above u8", U8, {Binary, 300, 255}, {0, 255}, {0, 0});
        add("above u8, trunc", U8, {Trunc, inf, 255}, {0, 255}, {0, 255});
        add("below s8, tozero", S8, {ToZero, -129, 0}, {-128, 5}, {-128, 5});
        add("at the lowest s8, tozero", S8, {ToZero, -128, 0}, {-128, 5}, {0, 5});
        add("below s16, tozero-inv", S16, {ToZeroInv, -inf, 0}, {-32768, 5}, {0, 0});
        add("below s16, trunc", S16, {Trunc, -1e9, 0}, {-32768, 5}, {-32768, -32768});
        add("beyond int", S32, {Binary, -1e12, 1e12}, {-2147483648.0}, {2147483647});
        add("NaN is not above", F32, {Binary, -inf, 1}, {nan, -inf, inf, -top}, {0, 0, 1, 1});
        add("NaN, inverted", F32, {BinaryInv, 0, 1}, {nan, inf}, {1, 0});
        add("NaN, trunc", F32, {Trunc, 2, 1}, {nan, inf, -inf}, {nan, 2, -inf});
        add("NaN, tozero", F64, {ToZero, 2, 1}, {nan, inf}, {0, inf});
        add("NaN, tozero-inv", F64, {ToZeroInv, 2, 1}, {nan, inf}, {nan, 0});
        add("beyond f32", F32, {Binary, 1e300, 1e300}, {top, inf}, {0, top});
        add("below f32", F32, {Binary, -1e300, 1}, {-top, -inf}, {1, 0});
        add("denormals", F32, {Binary, 0, 1}, {1e-44, -0.0}, {1, 0});
    }

    void edgeValues() {
        QFETCH(Depth, depth);
        QFETCH(ThresholdParams, params);
        QFETCH(QList<double>, input);
        QFETCH(QList<double>, expected);
        VERIFY_SAME_PIXELS(hostThreshold(rowImage(depth, input), params), rowImage(depth, expected));
        UMat mat = m_rig.upload(rowImage(depth, input));
        threshold(m_rig.cache, mat, mat, params, defaultLaunch(m_rig.device.info(), depth));
        VERIFY_SAME_PIXELS(mat.download(), rowImage(depth, expected));
    }

    void refusesBadValues() {
        UMat mat = m_rig.upload(rowImage(Depth::U8, {1}));
        const auto errorWith = [&](const ThresholdParams& params, const LaunchConfig& launch) {
            return errorOf([&] { threshold(m_rig.cache, mat, mat, params, launch); });
        };
        VERIFY_CONTAINS(errorWith({}, {.local = {65536, 2}}),
                        QRegularExpression("local size 65536 x 2 .it allows \\d+ work-items.: CL_INVALID_WORK"));
        VERIFY_CONTAINS(errorOf([&] { mat.view({0, 0, 2, 1}); }), "does not lie inside");
    }

    void handlesExtremeShapes() {
        for (const Shape& shape : {Shape{3, 100'000}, Shape{9'000'001, 2}}) {
            const Image image = randomImage(shape);
            UMat mat = m_rig.upload(image);
            threshold(m_rig.cache, mat, mat, {}, {});
            VERIFY_SAME_PIXELS(mat.download(), openCvThreshold(image, {}));
        }
    }

    void handlesMoreThanTwoGibibytes() {
        const Shape shape{50'001, 44'000};
        const Rect bottom{0, shape.height - 100, shape.width, 100};
        const Image rows = randomImage(shape.cropped(bottom));
        Image image(shape);
        Image lastRows = image.view(bottom);
        copyPixels(rows, lastRows);
        UMat mat = m_rig.upload(image);
        threshold(m_rig.cache, mat, mat, {ThresholdType::Trunc, 200}, {});
        VERIFY_SAME_PIXELS(mat.download(), hostThreshold(image, {ThresholdType::Trunc, 200}));

        UMat view = mat.view(bottom);
        threshold(m_rig.cache, view, view, {}, {});
        VERIFY_SAME_PIXELS(view.download(), openCvThreshold(rows, {}));
    }
};

REGISTER_SUITE(ThresholdTest);

} // namespace umatscope::test

#include "ThresholdTest.moc"
