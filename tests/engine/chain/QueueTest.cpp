#include "engine/ops/automatic/Otsu.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/TiffMaker.h"

namespace umatscope::test {

/// Chains that are queued whole, with numbers and masks that stay on the device.
class QueueTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    Engine m_engine{m_scratch.storage()};

    static QStringList launchesOf(const Report& report) {
        QStringList kernels;
        for (const Event& event : report.trace.events) {
            if (event.launch() != nullptr)
                kernels << qs(event.launch()->kernel);
        }
        return kernels;
    }

    /// Runs it on the device, and requires the host's thresh, notices, pixels and count.
    Report runAsOnHost(const Source& source, const QString& options) {
        const Chain chain = recipeOf(options).chain;
        const Ran expected = runOn(m_engine, {source, chain, "host"});
        const Ran found = runOn(m_engine, {source, chain});
        [&] {
            QCOMPARE(found.thresh(), expected.thresh());
            QCOMPARE(found.report.notices, expected.report.notices);
            QCOMPARE(found.report.objects(), expected.report.objects());
            VERIFY_SAME_PIXELS(found.picture, expected.picture);
        }();
        return found.report;
    }

private slots:
    void aFrameWaitsOnce() {
        QList<TiffPage> pages;
        for (int page = 0; page < 12; ++page)
            pages << TiffPage{.width = 90, .height = 70, .stored = [page](int x, int y, int) {
                                  return (x + page) % 30 < 15 && y % 30 < 15 ? 200 : 20;
                              }};
        writeTestTiff(m_scratch.path("stack.tif"), pages);
        const Finished run = runWith(
            "tells waits",
            QString("run %1 --frames 12 --before blur:2 --thresh otsu --after open:5 --after min-area:9 --objects %2")
                .arg(m_scratch.path("stack.tif"), m_scratch.path("o.csv"))
                .split(' '));
        QCOMPARE(run.status, 0);
        // Each row starts with the file's name. The first two frames allocate, and after the last row buffers are
        // freed.
        const QStringList beforeRows = run.out.split("stack.tif");
        QCOMPARE(beforeRows.size(), 13);
        for (const QString& frame : beforeRows.mid(2, 10))
            QCOMPARE(frame.count("the host waits"), 1);
    }

    void aMaskStaysPackedBetweenSteps() {
        const QString options =
            "--thresh 127 --after open:3 --after invert --after fill-holes --after clear-border --after dilate:5";
        const QStringList counted = launchesOf(runAsOnHost(hardMask("noise", 100), options + " --objects unused"));
        QCOMPARE(counted.count("pack"), 1);
        QCOMPARE(counted.count("unpack"), 0);
        QCOMPARE(launchesOf(runAsOnHost(hardMask("noise", 101), options)).count("unpack"), 1);
    }

    void aRunRepeatsWhenItsBuffersWereTooSmall_data() {
        QTest::addColumn<QString>("pattern");
        QTest::newRow("runs") << "comb";
        QTest::newRow("objects") << "dots";
    }

    void aRunRepeatsWhenItsBuffersWereTooSmall() {
        QFETCH(QString, pattern);
        const Image busy =
            pattern == "dots"
                ? makeImage(300, 300, Depth::U8, [](int x, int y) { return x % 5 == 0 && y % 5 == 0 ? 255 : 0; })
                : hardMask(pattern, 300);
        for (const char* options :
             {"--thresh otsu --objects unused", "--thresh otsu --after min-area:1 --after split --objects unused"}) {
            const Chain chain = recipeOf(options).chain;
            const Ran expected = runOn(m_engine, {busy, chain, "host"});
            for (const bool keepsOnlyResult : {false, true}) {
                // The room shrinks slowly.
                for (int frame = 0; frame < 30; ++frame)
                    m_engine.evaluator.evaluate({hardMask("full", 300), chain});
                const Ran found = runOn(m_engine, {.source = busy, .chain = chain, .keepsOnlyResult = keepsOnlyResult});
                QCOMPARE_GT(launchesOf(found.report).count("merge"), QString(options).count("min-area") + 1);
                QCOMPARE(found.report.objects(), expected.report.objects());
                VERIFY_SAME_PIXELS(found.picture, expected.picture);
            }
        }
    }

    void theDeviceChoosesOtsuAsTheHostDoes() {
        for (const Depth depth : {Depth::U8, Depth::S8, Depth::U16, Depth::S16}) {
            const auto [lowest, highest] = limits(depth);
            const Image noise = randomImage({83, 41, 1, depth});
            const Image stripes = makeImage(83, 41, Depth::U8, [](int x, int) { return x % 7 < 3; });
            const Image everywhere = makeImage(83, 41, Depth::U8, [](int, int) { return 1; });
            // In the third, two splits are equally good.
            for (const Source& source : {Source(noise), Source(rowImage(depth, {highest, highest})),
                                         Source(rowImage(depth, {lowest, lowest + 50, lowest + 100})),
                                         Source(noise, {}, {stripes}), Source(noise, {}, {everywhere})})
                QVERIFY(launchesOf(runAsOnHost(source, "--thresh otsu --after dilate:3 --objects unused"))
                            .contains("otsu"));
            const Report report =
                runAsOnHost(noise, "--thresh otsu --region 3,5,20,9 --type binary-inv --objects unused");
            QCOMPARE(report.kernel()->launch.arguments.at(8).value, valueText(report.selection()[key::thresh]));
        }
    }

    /// Two splits tie, until one of two million pixels changes. Comparing their scores takes over 128 bits.
    void theDeviceTellsCloseSplitsApart() {
        for (const auto& [corner, thresh] : {std::pair{0, 0}, {60'000, 30'000}}) {
            Image image = makeImage(1500, 1500, Depth::U16, [](int x, int) { return 30'000 * (x % 3); });
            image.row<std::uint16_t>(0)[0] = corner;
            const Report report = runAsOnHost(image, "--thresh otsu --after invert");
            QVERIFY(launchesOf(report).contains("otsu"));
            QCOMPARE(report.selection().number("thresh"), thresh);
        }
    }

    void otsuIsExactOnHugeCounts() {
        std::vector<std::uint64_t> counts(65536);
        counts[0] = counts[32767] = counts[65534] = std::uint64_t{1} << 44;
        QCOMPARE(otsu({counts, 0, 65534}), 0);
        ++counts[65534];
        QCOMPARE(otsu({counts, 0, 65534}), 32767);
    }

    void eachLaunchKeepsItsProgram() {
        const Report report =
            runAsOnHost(Source(hardMask("noise", 64), {}, {hardMask("comb", 64)}), "--thresh 127 --after open:3");
        QStringList runs;
        for (const KernelRun& run : report.steps.back().kernels)
            runs << qs(run.lookup.kernel + ' ' + run.launch.kernel);
        QCOMPARE(runs.filter("dilate"), QStringList(2, "morphology dilate"));
    }

    void aUsersKernelGivesTheSameInThisProcess() {
        const Request request{randomImage({61, 37}),
                              recipeOf("--before kernel::/kernels/sobel.cl --thresh otsu --objects unused").chain};
        const Ran isolated = runOn(m_engine, request);
        Engine engine(m_scratch.storage());
        engine.devices.require("", {}).resources().isolation = Isolation::ThisProcess;
        const Ran direct = runOn(engine, request);
        VERIFY_SAME_PIXELS(direct.picture, isolated.picture);
        QCOMPARE(direct.report.objects(), isolated.report.objects());
        QCOMPARE(direct.report.steps.front().kernels.at(0).launch.kernel, isolated.report.steps.front().title);
    }
};

REGISTER_SUITE(QueueTest);

} // namespace umatscope::test

#include "QueueTest.moc"
