#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/core/view/TransferCurve.h"
#include "gui/image/controls/HistogramPlot.h"
#include "tests/support/Suite.h"
#include "tests/support/Videos.h"
#include "tests/support/WindowDriver.h"

#include <QtWidgets>

namespace umatscope::test {

class SlidersTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;

    /// The share of the pixels on screen that differ clearly.
    static double changedShare(const Image& before, const Image& after) {
        const QList<double> one = samplesOf(before);
        const QList<double> other = samplesOf(after);
        int changed = 0;
        for (qsizetype i = 0; i < one.size(); i += 3)
            changed += std::ranges::any_of(std::array{i, i + 1, i + 2},
                                           [&](qsizetype at) { return std::abs(one[at] - other[at]) >= 12; });
        return 3.0 * changed / static_cast<double>(one.size());
    }

private slots:
    void eachSliderChangesThePaintedPixels_data() {
        QTest::addColumn<int>("mode");
        QTest::addColumn<int>("depth");
        QTest::addColumn<double>("scale");
        for (const auto& [title, mode] : {std::pair{"result", ViewMode::Result},
                                          {"tint", ViewMode::Tint},
                                          {"side by side", ViewMode::SideBySide}}) {
            for (const auto& [depth, scale] : {std::pair{Depth::U8, 1.0}, {Depth::U16, 16.0}, {Depth::F32, 1 / 256.0}})
                QTest::addRow("%s, %s", title, std::string(name(depth)).c_str())
                    << static_cast<int>(mode) << static_cast<int>(depth) << scale;
        }
    }

    void eachSliderChangesThePaintedPixels() {
        QFETCH(int, mode);
        QFETCH(int, depth);
        QFETCH(double, scale);
        WindowDriver ui(m_scratch);
        ui.open(m_scratch.save("ramp.tif", makeImage(32, 32, static_cast<Depth>(depth),
                                                     [&](int x, int y) { return (y * 8 + x % 8) * scale; })));
        ui.workbench().viewer().setMode(static_cast<ViewMode>(mode));
        ui.type("Thresh", QString::number(128 * scale));
        Image before = ui.shownPixels();
        const auto change = [&](const QString& control, const QString& value) {
            ui.type(control, value);
            const Image after = ui.shownPixels();
            return changedShare(std::exchange(before, after), after);
        };
        QCOMPARE_GT(change("Maxval", QString::number(54 * scale)), 0.2);
        QCOMPARE_GT(change("Thresh", QString::number(80 * scale)), 0.05);
        for (const char* type : {"binary-inv", "trunc", "tozero", "tozero-inv", "binary"})
            QVERIFY2(change("Type", type) > 0.1, type);
    }

    void theCurveIsWhatTheTypeDoes() {
        using enum ThresholdType;
        for (const auto& [type, outputs] : {std::pair<ThresholdType, QList<double>>{Binary, {0, 0, 54, 54}},
                                            {BinaryInv, {54, 54, 0, 0}},
                                            {Trunc, {0, 100, 100, 100}},
                                            {ToZero, {0, 0, 100, 255}},
                                            {ToZeroInv, {0, 100, 0, 0}}}) {
            const TransferCurve curve =
                TransferCurve::of({.type = type, .thresh = 100, .maxval = 54}, {0, 255}, {0, 255});
            QList<double> drawn;
            for (const QPointF& point : curve.points)
                drawn << std::round(point.y());
            QCOMPARE(drawn, outputs);
        }
    }

    void theHistogramFollowsTheTypeAndTheMaxval() {
        WindowDriver ui(m_scratch);
        ui.open(m_scratch.save("even.png", makeImage(256, 4, Depth::U8, [](int x, int) { return x; })));
        auto& plot = ui.find<HistogramPlot>("Histogram");
        const auto blueness = [&](double place) {
            const QColor colour = plot.grab().toImage().pixelColor(qRound(plot.width() * place), plot.height() - 12);
            return colour.blue() - colour.red();
        };
        QCOMPARE_GT(blueness(0.8), blueness(0.2) + 40);
        const QImage full = plot.grab().toImage();
        ui.type("Maxval", "154");
        QCOMPARE(plot.accessibleDescription(), "becomes 154");
        QVERIFY(plot.grab().toImage() != full);
        ui.type("Type", "binary-inv");
        QCOMPARE_GT(blueness(0.2), blueness(0.8) + 40);
    }

    void maxvalSaysWhenTheTypeDoesNotUseIt() {
        WindowDriver ui(m_scratch);
        ui.open(":/samples/coins.png");
        QCOMPARE(ui.label("Maxval role"), "argument");
        ui.type("Type", "trunc");
        QCOMPARE(ui.label("Maxval role"), "unused by this type");
        ui.type("Type", "binary-inv");
        QCOMPARE(ui.label("Maxval role"), "argument");
    }

    void strideShowsItsWorkItemAndItsTimes() {
        WindowDriver ui(m_scratch, recipeOf("--vector-width 16"));
        ui.open(":/samples/coins.png");
        auto& inset = ui.find<QWidget>("One work-item");
        QVERIFY(!inset.isVisible());
        ui.type("Stride", "1");
        ui.type("Stride", "3");
        auto& slider = ui.find<QSlider>("Stride");
        slider.setFocus();
        waitUntil([&] { return inset.isVisible(); });
        VERIFY_CONTAINS(inset.accessibleDescription(), "16 × 3 pixels");
        VERIFY_CONTAINS(inset.accessibleDescription(), "24 × 101 work-items");
        VERIFY_CONTAINS(ui.facts("Launch"), "24 × 101");
        const QString times = ui.find<QWidget>("Kernel time of each stride").accessibleDescription();
        VERIFY_CONTAINS(times, "stride 1: ");
        VERIFY_CONTAINS(times, "stride 3: " + durationText(ui.report().kernel()->launch.kernelMs));

        // The strides up to 8 take about half of the slider.
        ui.type("Stride", "8");
        QCOMPARE_GE(2 * (slider.value() + 1), slider.maximum());
        ui.find<QSlider>("Thresh").setFocus();
        waitUntil([&] { return !inset.isVisible(); });
    }

    void thePartsOfARunAddUpAndTheCompileIsTheCaches() {
        const Scratch cold;
        WindowDriver ui(cold);
        QList<Report> reports;
        connect(&ui.workbench().runs(), &Runs::outcomeChanged, &ui.window(), [&] { reports << ui.report(); });
        ui.open(":/samples/coins.png");
        ui.type("Stride", "5");
        QCOMPARE(timeParts(ui.report()).first().name, "compile");
        QCOMPARE(timeParts(ui.report()).first().ms, ui.report().kernel()->lookup.compileMs);
        ui.type("Thresh", "90");
        ui.addStep("count", "Threshold");
        QCOMPARE_GE(reports.size(), 4);
        for (const Report& report : std::as_const(reports)) {
            double sum = 0;
            for (const TimePart& part : timeParts(report)) {
                QCOMPARE_GE(part.ms, 0);
                sum += part.ms;
            }
            QCOMPARE_LT(std::abs(sum - report.trace.ms), 1e-6);
        }
    }

    void aFrameHasOneShare() {
        WindowDriver ui(m_scratch, recipeOf("--after dilate:9"));
        ui.open(makeVideo(m_scratch, "clip.mkv"));
        const QList<double> result = samplesOf(ui.picture());
        const QString share = selectedText(1.0 * result.count(255) / static_cast<double>(result.size()));
        waitUntil([&] { return !ui.label("share").isEmpty(); });
        QCOMPARE(ui.label("share"), share);
        VERIFY_CONTAINS(ui.find<QWidget>("Over time").accessibleDescription(), share);
    }

    void aStepShowsTheKernelThatTakesItsValue() {
        WindowDriver ui(m_scratch, recipeOf("--after min-area:30"));
        ui.open(":/samples/coins.png");
        ui.click("Minimum area card");
        ui.workbench().edit([](Recipe& recipe) { recipe.chain = recipeOf("--after min-area:77").chain; });
        ui.settle();
        const std::vector kernels = kernelsOfStep(ui.report(), ui.workbench().selectedReport());
        QCOMPARE_GT(kernels.size(), 1U);
        VERIFY_CONTAINS(mainArguments(kernels[mainKernelOf(kernels)].run.launch.arguments).value, "77");
        VERIFY_CONTAINS(ui.facts("Arguments"), "77");
    }

    void fullScreenKeepsTheTotalAndTheBars() {
        WindowDriver ui(m_scratch);
        ui.open(":/samples/coins.png");
        ui.window().desk().setFolds({.isPresenting = true});
        ui.settle();
        QVERIFY(ui.find<QWidget>("Large history strip").isVisible());
        QCOMPARE(ui.label("large total"), durationText(ui.report().trace.ms));
    }
};

REGISTER_SUITE(SlidersTest);

} // namespace umatscope::test

#include "SlidersTest.moc"
