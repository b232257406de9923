#include "engine/check/Trial.h"
#include "gui/core/Format.h"
#include "gui/core/view/Viewport.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

class FrameTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;

    static View randomView(ViewMode mode, const Shape& shape, Dice& dice) {
        Viewport viewport;
        viewport.setImageSize({shape.width, shape.height});
        viewport.setFrameSize({dice.between(1, 150), dice.between(1, 90)});
        if (dice.between(0, 2) > 0)
            viewport.zoomTo(std::exp2(dice.real(-6, 6)), {dice.real(0, 100), dice.real(0, 60)});
        return {mode, viewport.geometry(), dice.real(0, 1)};
    }

private slots:
    void initTestCase() { qputenv("UMATSCOPE_FRAMES", "device"); }
    void cleanupTestCase() { qunsetenv("UMATSCOPE_FRAMES"); }

    void theKernelDrawsWhatTheHostDraws() {
        Engine engine(m_scratch.storage());
        Dice dice(8);
        for (const Depth depth : allDepths) {
            for (int round = 0; round < (depth == Depth::U8 ? 30 : 8); ++round) {
                const Shape shape{dice.between(1, 1500), dice.between(1, 400), round % 4 == 3 ? 3 : 1, depth};
                Image image = randomImage(shape, round);
                if (depth == Depth::F32)
                    image.row<float>(0)[0] = qQNaN();
                const Source source(image, randomImage({shape.width, shape.height, dice.between(1, 4), depth}, 99));
                Evaluation run =
                    engine.evaluator.evaluate({source, chainOf({{"type", round % 2 == 0 ? "binary" : "trunc"}})});
                QVERIFY(run.isShownByDevice() || !run.report().notices.empty());
                for (const ViewMode mode : {ViewMode::Result, ViewMode::Original, ViewMode::Tint, ViewMode::SideBySide,
                                            ViewMode::Difference}) {
                    QCOMPARE(qs(tryFrame(run, randomView(mode, shape, dice)).disagreement), "");
                }
            }
        }
    }

    void lookingDownloadsOnlyTheFrame() {
        Engine engine(m_scratch.storage(), {}, DeviceKind::Gpu);
        const Image image = randomImage({3000, 2000});
        Evaluation run = engine.evaluator.evaluate({image});
        Viewport viewport;
        viewport.setImageSize({3000, 2000});
        viewport.setFrameSize({300, 200});
        viewport.zoomTo(32, {100, 100});
        Frame frame;
        run.extend([&] { frame = run.frame({.geometry = viewport.geometry()}); });
        QCOMPARE(Timings::byJob(run.report().trace).download, 0);
        QCOMPARE(frame.pixels.shape(), (Shape{300, 200, 4}));

        const Rect visible = viewport.geometry().visible();
        const Image result = run.download();
        VERIFY_SAME_PIXELS(frame.values[Picture::Result], result.view(visible));
        QCOMPARE(run.sample(2999, 7).source, image.pixel(2999, 7));
        QCOMPARE(run.sample(2999, 7).result, result.pixel(2999, 7));
        QCOMPARE(run.selectedShare(),
                 static_cast<double>(samplesOf(result).count(255)) / static_cast<double>(result.shape().samples()));
    }
};

REGISTER_SUITE(FrameTest);

} // namespace umatscope::test

#include "FrameTest.moc"
