#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QClipboard>
#include <QSlider>

namespace umatscope::test {

/// The blur, and with it what a chain of several steps does.
class BlurTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;
    Engine m_engine{m_scratch.storage()};

    static Step blur(double sigma) { return {findOperation("blur"), {{"sigma", sigma}}}; }

    static Image openCvBlur(const Image& image, double sigma) {
        cv::Mat blurred;
        cv::GaussianBlur(toMat(image), blurred, {}, sigma);
        return fromMat(blurred);
    }

    Image prepared(const Image& image, double sigma, const std::string& device) {
        return m_engine.evaluator.evaluate({image, chainOf({}, {blur(sigma)}), device})
            .picturesOnHost(ViewMode::Result)[Picture::Prepared];
    }

    static QString keptOf(const Report& report) {
        QString kept;
        for (const StepReport& step : report.steps)
            kept += step.kept ? 'k' : 'r';
        return kept;
    }

private slots:
    void equalsOpenCv() {
        Dice dice(2);
        for (const Depth depth : {Depth::U8, Depth::U16, Depth::S16, Depth::F32, Depth::F64}) {
            for (const double sigma : {0.05, 0.3, 0.8, 1.0, 2.0, 2.25, 7.7, 31.0, 250.0}) {
                const Image image = randomImage({dice.between(1, 150), dice.between(1, 70), dice.between(1, 3), depth});
                const cv::Mat expected = toMat(openCvBlur(image, sigma)).clone();
                const double allowed = depth == Depth::U8    ? 0
                                       : depth == Depth::F64 ? 1e-9
                                       : depth == Depth::F32 ? 1e-3
                                                             : 1;
                for (const char* device : {"", "host"})
                    QCOMPARE_LE(cv::norm(toMat(prepared(image, sigma, device)), expected, cv::NORM_INF), allowed);
            }
        }
    }

    void aChangeRerunsOnlyWhatFollowsIt() {
        Request request{randomImage({90, 50}), chainOf({{"method", "otsu"}}, {blur(1), blur(2)})};
        QCOMPARE(keptOf(runOn(m_engine, request).report), "rrrr");
        request.chain.selector().values.set("maxval", 7.0);
        QCOMPARE(keptOf(runOn(m_engine, request).report), "kkkr");
        request.chain.row[1] = blur(3);
        const Ran ran = runOn(m_engine, request);
        QCOMPARE(keptOf(ran.report), "krrr");
        QCOMPARE(qs(ran.report.headline()->lookup.reason), "only sigma changed");
        cv::Mat expected;
        QCOMPARE(ran.thresh(), cv::threshold(toMat(openCvBlur(openCvBlur(request.source.image, 1), 3)), expected, 0, 7,
                                             cv::THRESH_OTSU));
        VERIFY_SAME_PIXELS(ran.picture, fromMat(expected));
    }

    void theBudgetDropsTheEarliestOutputs() {
        Engine engine(m_scratch.storage());
        Request request{randomImage({100, 100}), chainOf({}, {blur(1), blur(2), blur(3)})};
        engine.evaluator.setBudget(30'000);
        runOn(engine, request);
        request.chain.row[2] = blur(4);
        QCOMPARE(keptOf(runOn(engine, request).report), "kkrr");
        request.chain.row[1] = blur(5);
        const Ran ran = runOn(engine, request);
        QCOMPARE(keptOf(ran.report), "rrrr");
        VERIFY_SAME_PIXELS(ran.picture, runOn(m_engine, request).picture);
    }

    void theCommandTakesStepsInOrder() {
        const Image image = randomImage({70, 40});
        const QStringList run{"run", m_scratch.save("in.png", image)};
        const Finished done =
            runUmatscope(run + QStringList{"--before", "blur:1.5", "--before", "blur", "--thresh", "127", "--verify",
                                           "--json", "-o", m_scratch.path("out.png")});
        QCOMPARE(done.at("steps")[1]["parameters"]["sigma"], 2);
        VERIFY_SAME_PIXELS(readImage(m_scratch.path("out.png")).image,
                           openCvThreshold(openCvBlur(openCvBlur(image, 1.5), 2), {.thresh = 127}));
        for (const char* wrong : {"blur:0", "blur:251", "blur:x", "blur:", "blur:1,2", "threshold", "smudge:2"}) {
            const Finished refused = runUmatscope(run + QStringList{"--before", wrong});
            QCOMPARE(refused.status, 2);
            VERIFY_CONTAINS(refused.err, "blur:SIGMA (SIGMA is a number above 0 and up to 250, by default 2)");
            QCOMPARE(refused.err.contains("median"), !QString(wrong).startsWith("blur") || wrong == QString("blur:"));
        }
    }

    void theWindowGivesItASliderAndReasons() {
        const Image image = randomImage({70, 40});
        WindowDriver ui(m_scratch);
        ui.open(m_scratch.save("in.png", image));
        ui.type("Thresh", "127");
        ui.addStep("Gaussian blur", "in.png");
        QCOMPARE(QApplication::focusWidget(), &ui.find<QSlider>("Sigma"));
        ui.press(Qt::Key_Right);
        QCOMPARE(ui.label("verdict") + ": " + ui.reason(), "Memory hit: blur: only sigma changed");
        VERIFY_SAME_PIXELS(ui.shownPixels(), asRgb(openCvThreshold(openCvBlur(image, 2.1), {.thresh = 127})));
        ui.type("Thresh", "120");
        VERIFY_CONTAINS(ui.card("Gaussian blur"), "kept");
        ui.trigger("Copy as command");
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "--before blur:2.1 ");
        ui.press(Qt::Key_Delete);
        VERIFY_SAME_PIXELS(ui.picture(), openCvThreshold(image, {.thresh = 120}));
    }
};

REGISTER_SUITE(BlurTest);

} // namespace umatscope::test

#include "BlurTest.moc"
