#include "engine/chain/Engine.h"
#include "engine/check/Dice.h"
#include "engine/ops/nodata/NoDataMask.h"
#include "gui/core/Format.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include <QTest>

namespace umatscope::test {

class NoDataTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    Engine m_engine{m_scratch.storage()};
    /// All of the image that holds data.
    static constexpr Rect valid{0, 0, 50, 40};

    static Source sourceWith(Depth depth, double noData) {
        Dice dice(5);
        const Image image = makeImage(70, 45, depth, [&](int x, int y) {
            const int value = dice.between(10, 40) + ((x / 9 + y / 7) % 2) * 70;
            return x < valid.width && y < valid.height ? value : noData;
        });
        return {image, {}, {findNoData(image, noData, {}), noData}};
    }

    Ran ran(const Source& source, const QString& options) {
        const Request request{.source = source, .chain = recipeOf(options).chain, .keepsAll = true};
        Evaluation evaluation = m_engine.evaluator.evaluate(request);
        if (evaluation.verify() != 0)
            throw Error("the device differs from the host");
        Image picture(evaluation.download().shape());
        copyPixels(evaluation.download(), picture);
        return {picture, evaluation.report()};
    }

private slots:
    void noDataIsLeftOutAtAnyDepth() {
        for (const auto& [depth, noData] : QList<std::pair<Depth, double>>{{Depth::U8, 255},
                                                                           {Depth::S16, -9999},
                                                                           {Depth::S32, 2147483647},
                                                                           {Depth::F32, NAN},
                                                                           {Depth::F32, -3.4028234663852886e38},
                                                                           {Depth::F32, 3.4e38},
                                                                           {Depth::F64, -1e300}}) {
            const Source source = sourceWith(depth, noData);
            const Source cropped(source.image.view(valid));
            QVERIFY(source.range == cropped.range);
            for (const char* options : {"--thresh otsu --type binary-inv --maxval 1", "--thresh li --maxval 1"}) {
                const Ran whole = ran(source, options);
                const Ran part = ran(cropped, options);
                QCOMPARE(whole.thresh(), part.thresh());
                VERIFY_SAME_PIXELS(whole.picture.view(valid), part.picture);
                QCOMPARE(samplesOf(whole.picture).count(1), samplesOf(part.picture).count(1));
            }
            const double kept = ran(source, "--type tozero-inv --thresh 50").picture.at(69, 44);
            QVERIFY(std::isnan(noData) ? std::isnan(kept) : kept == source.image.at(69, 44));
        }
    }

    void theEndOfTheFloatsMatchesHoweverItIsPrinted() {
        const Image image = rowImage(Depth::F32, {-3.4028234663852886e38, 3.4e38, 1});
        QCOMPARE(samplesOf(findNoData(image, -3.40282e38, {})), (QList<double>{255, 0, 0}));
        QVERIFY(findNoData(rowImage(Depth::U8, {0, 241}), -9999, {}).empty());
    }

    void theValueOfNoDataNeverShows() {
        for (const char* options :
             {"--local mean --window 9", "--local sauvola --r 128", "--local bernsen --r 60",
              "--before blur:2 --thresh otsu", "--before median:5 --thresh 60 --after dilate:7 --after fill-holes",
              "--thresh 100 --hysteresis 39", "--classes 3"}) {
            const Image low = ran(sourceWith(Depth::U16, 0), options).picture;
            VERIFY_SAME_PIXELS(low, ran(sourceWith(Depth::U16, 65535), options).picture);
            QVERIFY2(finiteRange(low.view(valid)).highest > 0 && finiteRange(low.view({50, 0, 20, 45})).highest == 0,
                     options);
        }
    }

    void theDeviceFillsAndCountsAroundNoDataAsTheHostDoes() {
        Engine asGpu(m_scratch.storage(), {}, DeviceKind::Gpu);
        Dice dice(3);
        for (const Shape& shape : {Shape{203, 31, 3}, Shape{1, 9, 1, Depth::S16}, Shape{97, 40, 1, Depth::F64}}) {
            // Rows of no-data alone, long runs of it, and single pixels.
            const Image noDataMask = makeImage(shape.width, shape.height, Depth::U8, [&](int x, int y) {
                return y % 7 < 2 || (x + 9 * y) % 150 < 80 || dice.between(0, 5) == 0 ? 255 : 0;
            });
            Request request{
                {randomImage(shape), {}, {noDataMask}}, recipeOf("--before median:3 --thresh li").chain, "host"};
            const Ran expected = runOn(m_engine, request);
            request.device.clear();
            for (Engine* engine : {&m_engine, &asGpu}) {
                Evaluation found = engine->evaluator.evaluate(request);
                VERIFY_SAME_PIXELS(found.download(), expected.picture);
                QCOMPARE(found.report().histogram->histogram, expected.report.histogram->histogram);
                QVERIFY(!found.report().histogram->kernels.empty());
                QVERIFY(std::ranges::none_of(found.report().trace.events, [](const Event& event) {
                    return event.kind == Event::Kind::Download && event.facts->name == "image";
                }));
            }
        }
    }

    void noDataIsABorderToEveryStep() {
        const Source source = sourceWith(Depth::U8, 255);
        const Source cropped(source.image.view(valid));
        for (const QString step : {"erode:5", "dilate:5", "open:7", "close:9", "clear-border", "fill-holes"}) {
            const QString options = "--thresh 60 --connectivity 4 --after min-area:1 --after " + step;
            VERIFY_SAME_PIXELS(ran(source, options).picture.view(valid), ran(cropped, options).picture);
        }
    }

    void clearBorderFollowsTheConnectivityAroundNoData() {
        // The no-data pixel lies at the end of a word of bits. One object meets it by an edge, one by a corner, and one
        // not at all.
        const QMap<std::pair<int, int>, int> pixels{{{31, 4}, 9}, {{31, 3}, 200}, {{32, 5}, 200}, {{40, 4}, 200}};
        const Image image = makeImage(70, 9, Depth::U8, [&](int x, int y) { return pixels.value({x, y}); });
        const Source source{image, {}, {findNoData(image, 9, {}), 9}};
        QCOMPARE(samplesOf(ran(source, "--after clear-border --connectivity 4").picture).count(255), 2);
        QCOMPARE(samplesOf(ran(source, "--after clear-border").picture).count(255), 1);
    }

    void aPageOfOnlyNaNGivesAnEmptyMaskAndANotice() {
        const Ran done = ran(rowImage(Depth::F32, {qQNaN(), qQNaN()}), "--thresh otsu");
        QCOMPARE(samplesOf(done.picture), (QList<double>{0, 0}));
        VERIFY_CONTAINS(qs(done.report.notices.at(0)), "no finite sample");
    }

    void aPageOfOnlyNoDataGivesAnEmptyMaskAndANotice() {
        for (const auto& [depth, noData] :
             QList<std::pair<Depth, double>>{{Depth::S16, -9999}, {Depth::F32, qQNaN()}}) {
            const Image empty = rowImage(depth, {noData, noData});
            const Ran done =
                ran({empty, {}, {findNoData(empty, noData, {}), noData}}, "--thresh otsu --type binary-inv");
            QCOMPARE(samplesOf(done.picture), (QList<double>{0, 0}));
            VERIFY_CONTAINS(qs(done.report.notices.at(0)), "only no-data");
        }
    }

    void noDataHasAColourAndNoShare() {
        qputenv("UMATSCOPE_FRAMES", "device");
        Engine engine(m_scratch.storage());
        const Source source = sourceWith(Depth::U8, 255);
        Evaluation evaluation = engine.evaluator.evaluate({source, recipeOf("--thresh 0").chain});
        qunsetenv("UMATSCOPE_FRAMES");
        QCOMPARE(evaluation.selectedShare().value(),
                 2000.0 / static_cast<double>(source.image.shape().pixels() - source.noData.count));
        const Image frame =
            evaluation.frame({ViewMode::Result, {70, 45, {0, 1, 70}, {0, 1, 45}, {0, 0, 70, 45}}}).pixels;
        QCOMPARE(reinterpret_cast<const std::uint32_t*>(frame.rowData(0))[49], 0xffffffff);
        QCOMPARE(reinterpret_cast<const std::uint32_t*>(frame.rowData(0))[50], noDataColour);
    }
};

REGISTER_SUITE(NoDataTest);

} // namespace umatscope::test

#include "NoDataTest.moc"
