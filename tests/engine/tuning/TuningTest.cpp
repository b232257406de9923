#include "engine/chain/WinnerStore.h"
#include "engine/ops/threshold/OpenCvChoice.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "engine/platform/Error.h"
#include "engine/tuning/Tuner.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"

#include <opencv2/core/ocl.hpp>

namespace umatscope::test {

class TuningTest : public QObject {
    Q_OBJECT

    static Sweep sweepOver(const std::function<double(const LaunchConfig&)>& measure, Search search = Search::Quick) {
        Sweep sweep(Grid::ofThreshold({.maxWorkGroupSize = 1024}), valuesOf({}), search);
        while (!sweep.isDone())
            sweep.step([&](const Values& point) { return measure(launchChoiceOf(point).over({})); });
        return sweep;
    }

private slots:
    void aQuickSearchFindsTheBottomOfABowl() {
        const auto bowl = [](const LaunchConfig& c) {
            return 10 + std::abs(std::log2(c.stride / 4.0)) + std::abs(std::log2(c.vectorWidth / 8.0)) +
                   std::abs(std::log2(c.local.x / 64.0));
        };
        const Sweep quick = sweepOver(bowl);
        const Sweep full = sweepOver(bowl, Search::FullGrid);
        QCOMPARE(quick.winner()->config, valuesOf({4, 8, {64, 1}}));
        QCOMPARE(full.winner()->config, quick.winner()->config);
        QCOMPARE(full.candidates().size(), 210U);
        QCOMPARE_LT(quick.candidates().size(), 100U);
    }

    void aWinnerWithinNoiseDoesNotReplaceTheDefault() {
        QCOMPARE(sweepOver([](const LaunchConfig& c) { return c.stride == 2 ? 0.99 : 1; }).winner()->config,
                 valuesOf({}));
        std::set<LaunchConfig> seen;
        const auto luckyOnce = [&](const LaunchConfig& c) { return seen.insert(c).second && c.stride == 8 ? 0.5 : 1; };
        QCOMPARE(sweepOver(luckyOnce).winner()->config, valuesOf({}));
    }

    void aFailedCandidateStaysWithItsCause() {
        const Sweep sweep = sweepOver(
            [](const LaunchConfig& c) { return c.vectorWidth == 16 ? throw Error("too wide") : 16.0 / c.vectorWidth; });
        QCOMPARE(qs(sweep.candidates().front().failure), "too wide");
        QCOMPARE(sweep.winner()->config.whole("vector-width"), 8);
        QVERIFY(!sweepOver([](const LaunchConfig&) -> double { throw Error("never"); }).winner());
    }

    void marksTheWidthThatOpenCvTakes() {
        const Rig rig;
        pointOpenCvAt(rig.device.info());
        for (const Depth depth : allDepths) {
            for (const int width : {3, 8, 100, 640, 8191}) {
                cv::UMat mat;
                toMat(Image({width, 4, 1, depth})).copyTo(mat);
                QCOMPARE(openCvChoice(rig.device.info(), {width, 4, 1, depth}).vectorWidth,
                         cv::ocl::predictOptimalVectorWidth(mat, mat));
            }
        }
    }

    void winnersAreKeptApartAndNeverLost() {
        const Scratch scratch;
        const auto file = scratch.storage().tuningFile;
        const WinnerKey key = WinnerKey::of({.driver = "1"}, {100, 100});
        WinnerStore first(file);
        WinnerStore second(file);
        first.remember(key, {4, 2, {32, 8}});
        second.remember(WinnerKey::of({.driver = "1"}, {5000, 5000}), {});
        WinnerStore later(file);
        QCOMPARE(later.find(key), (LaunchConfig{4, 2, {32, 8}}));
        QVERIFY(!later.find(WinnerKey::of({.driver = "2"}, {100, 100})));
        QVERIFY(!later.find(WinnerKey::of({.driver = "1"}, {100, 100, 1, Depth::U16})));
        QVERIFY(later.forget(key));
        QVERIFY(!WinnerStore(file).find(key));
    }

    void theCommandStoresAWinnerThatTheNextRunUses() {
        const Scratch scratch;
        const QStringList common{scratch.save("in.pgm", randomImage({700, 300})), "--json", "--cache-dir",
                                 scratch.path()};
        const Finished tuned = runUmatscope(QStringList{"tune"} + common);
        QCOMPARE(tuned.status, 0);
        QList<QJsonObject> rows = tuned.rows();
        QCOMPARE_GE(rows.size(), 10);
        QVERIFY(std::ranges::all_of(
            rows, [](const QJsonObject& row) { return row["ok"].toBool() && row["ms"].toDouble() > 0; }));
        rows.removeIf([](const QJsonObject& row) { return !row["best"].toBool(); });
        QCOMPARE(rows.size(), 1);

        const Finished run = runUmatscope(QStringList{"run", "--verify"} + common);
        QCOMPARE(run.at("launch.source"), "tuned");
        for (const char* key : {"stride", "vector_width", "local"})
            QCOMPARE(run.at(QString("launch.") + key), rows.first().value(key));
        QCOMPARE(runUmatscope(QStringList{"tune", "--forget"} + common).at("forgotten"), true);
        QCOMPARE(runUmatscope(QStringList{"run"} + common).at("launch.source"), "default");

        const Finished failed = runUmatscope(
            QStringList{"tune", "--stride", "1", "--vector-width", "16", "--local-size", "9999x9"} + common);
        QCOMPARE(failed.status, 1);
        QCOMPARE(failed.at("ok"), false);
        VERIFY_CONTAINS(failed.at("error").toString(), "CL_INVALID_WORK");
        VERIFY_CONTAINS(runUmatscope(QStringList{"tune", "--device", "host"} + common).err, "needs an OpenCL device");
    }
};

REGISTER_SUITE(TuningTest);

} // namespace umatscope::test

#include "TuningTest.moc"
