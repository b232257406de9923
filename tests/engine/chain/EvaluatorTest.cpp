#include "engine/image/Channel.h"
#include "engine/ops/threshold/HostThreshold.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/MemoryProbe.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

class EvaluatorTest : public QObject {
    Q_OBJECT

private slots:
    void aSweepNeitherCompilesNorUploadsNorAllocates() {
        const Scratch scratch;
        Engine engine(scratch.storage());
        Request request{randomImage({301, 77})};
        Ran shown = runOn(engine, request);
        QCOMPARE_GT(Timings::byJob(shown.report.trace).upload, 0);

        std::set<const std::byte*> buffers;
        for (int thresh = -2; thresh <= 257; ++thresh) {
            request.chain.selector().values.set("thresh", 1.0 * thresh);
            shown = runOn(engine, request);
            buffers.insert(shown.picture.rowData(0));
            QCOMPARE(countThresholdDifferences(request.source.image, {.thresh = 1.0 * thresh}, shown.picture), 0U);
            QCOMPARE(Timings::byJob(shown.report.trace).upload, 0);
            QCOMPARE(qs(shown.report.kernel()->lookup.reason), "only thresh changed");
        }
        QCOMPARE(shown.report.counts, (CacheCounts{260, 0, 1}));
        QCOMPARE(buffers.size(), 2U);
    }

    void aHeldPictureNeverChanges() {
        const Scratch scratch;
        const Image image = randomImage({100, 50});
        std::vector<Image> held;
        {
            Engine engine(scratch.storage());
            for (const double thresh : {0, 50, 100, 150})
                held.push_back(runOn(engine, {image, chainOf({{"thresh", thresh}})}).picture);
            runOn(engine, {randomImage({100, 50}, 2)});
            runOn(engine, {randomImage({7, 7}), {}, "host"});
        }
        for (int i = 0; i < 4; ++i)
            VERIFY_SAME_PIXELS(held[i], hostThreshold(image, {.thresh = i * 50.0}));
    }

    void anotherImageOfTheSameShapeIsUploaded() {
        const Scratch scratch;
        Engine engine(scratch.storage());
        for (int seed = 0; seed < 3; ++seed) {
            const Image image = randomImage({64, 64}, seed);
            const Ran ran = runOn(engine, {image});
            VERIFY_SAME_PIXELS(ran.picture, hostThreshold(image, {}));
            QCOMPARE(qs(ran.report.kernel()->lookup.reason), seed == 0 ? "first use" : "only the image changed");
        }
    }

    void refusesValuesByTheirParameters() {
        const Scratch scratch;
        Engine engine(scratch.storage());
        const auto errorWith = [&](const Values& values, Depth depth = Depth::U8) {
            return errorOf([&] { runOn(engine, {randomImage({4, 4, 1, depth}), chainOf(values), "host"}); });
        };
        VERIFY_CONTAINS(errorWith({{"thresh", qQNaN()}}), "thresh takes a number");
        VERIFY_CONTAINS(errorWith({{"maxval", qQNaN()}}), "maxval takes a number");
        VERIFY_CONTAINS(errorWith({{"stride", 65.0}}), "stride takes a whole number from 1 to 64, not 65");
        VERIFY_CONTAINS(errorWith({{"vector-width", 3.0}}), "1, 2, 4, 8 or 16");
        VERIFY_CONTAINS(errorWith({{"local", "mean"}, {"window", 4.0}}), "odd number");
        VERIFY_CONTAINS(errorWith({{"local", "mean"}, {"type", "trunc"}}), "binary or binary-inv");
        VERIFY_CONTAINS(errorWith({{"local", "mean"}}, Depth::S16), "this image is s16");
    }

    void theNamedPartsOfAColdRunMakeUpItsTime() {
        const Scratch scratch;
        Engine engine(scratch.storage());
        engine.cache.setPolicy({.driver = false});
        Evaluation cold = engine.evaluator.evaluate({randomImage({900, 700}), chainOf({{"method", "otsu"}})});
        cold.extend([&] {
            cold.download();
            engine.finishStoring();
        });
        const Trace& trace = cold.report().trace;
        for (const Timings& ms : {Timings::byJob(trace), Timings::byKind(trace)}) {
            for (const double part : {ms.build, ms.upload, ms.launch, ms.download, ms.store, ms.other})
                QCOMPARE_GT(part, 0.0);
            QCOMPARE(ms.build + ms.upload + ms.launch + ms.download + ms.histogram + ms.store + ms.other, ms.total);
            QVERIFY(ms.binary > 0 && ms.binary < ms.store);
        }
        double end = trace.startMs;
        for (const Event& event : trace.events) {
            QVERIFY(event.startMs >= trace.startMs && event.startMs + event.ms <= trace.endMs);
            if (event.kind == Event::Kind::Build || event.kind == Event::Kind::Launch)
                QCOMPARE_GE(event.startMs, std::exchange(end, event.startMs + event.ms));
        }
        const std::vector<ListedKernel> kernels = cold.report().kernels();
        QCOMPARE(kernels.size(), 2U);
        QCOMPARE(qs(kernels[1].job), "histogram");
        QCOMPARE_GE(kernels[1].run.lookup.ms, kernels[1].run.lookup.compileMs);
    }

    void noWorkOfTheDriverIsUntraced() {
        constexpr double hour = 3'600'000;
        const Scratch scratch;
        const Finished run =
            runWith("slow driver",
                    {"run", ":/samples/coins.png", "--before", "median:3", "--thresh", "otsu", "--after", "min-area:9",
                     "--objects", scratch.path("o.csv"), "--json", "--cache-dir", scratch.path("cache")});
        for (const QString part : {"build", "upload", "histogram", "launch", "download"})
            QVERIFY2(run.at("ms." + part).toDouble() >= hour, qPrintable(part + run.out));
        QCOMPARE_LT(run.at("ms.other").toDouble(), hour / 2);
    }

    void kernelsThatShareACompileCountItOnce() {
        const Scratch scratch;
        Engine engine(scratch.storage());
        const Report cold = runOn(engine, {randomImage({40, 30}), recipeOf("--objects unused").chain}).report;
        double listedMs = 0;
        for (const ListedKernel& kernel : cold.kernels())
            listedMs += kernel.run.lookup.ms + kernel.run.launch.hostMs;
        QCOMPARE_GT(cold.kernels().size(), cold.counts.compiles);
        QCOMPARE_LE(listedMs, cold.trace.ms);
    }

    void aRunForItsResultAloneNeedsTwoImagesBesideItsSource() {
        const Scratch scratch;
        Engine engine(scratch.storage());
        Request request{.source = randomImage({64, 64}),
                        .chain = recipeOf(QString("--before median:3 ").repeated(12) + "--thresh otsu").chain,
                        .keepsOnlyResult = true};
        runOn(engine, request);
        engine.finishStoring();
        request.source = randomImage({6000, 6000});
        const MemoryProbe memory;
        engine.evaluator.evaluate(request);
        QCOMPARE_LT(memory.peakBytes() / 6000 / 6000, 2.9);
    }

    void aRunInTheBackgroundLeavesCountsAndReasonsAlone() {
        const Scratch scratch;
        Engine engine(scratch.storage());
        const Image image = randomImage({40, 30});
        runOn(engine, {image});
        engine.evaluator.evaluate({image, chainOf({{"stride", 2.0}})}, Purpose::Background);
        const Report next = runOn(engine, {image}).report;
        QCOMPARE(qs(next.kernel()->lookup.reason), "nothing changed");
        QCOMPARE(next.counts, (CacheCounts{1, 0, 1}));
        const std::vector<Event> beside = engine.recorder.takeBackground();
        QCOMPARE(beside.at(0).purpose, Purpose::Background);
        QCOMPARE(beside.at(0).lookup()->origin, Origin::Compiled);
    }

    void findsDevices() {
        const DeviceList list{
            {{.name = "Ryzen 1", .kind = DeviceKind::Cpu}, {.name = "GeForce 4090", .kind = DeviceKind::Gpu}, {}}};
        QCOMPARE(list.find(""), 1U);
        QCOMPARE(list.find("1"), 1U);
        QCOMPARE(list.find("4090"), 1U);
        QCOMPARE(list.find("CPU"), 0U);
        QCOMPARE(list.find("ryz"), 0U);
        QCOMPARE(list.find("host"), 2U);
        VERIFY_CONTAINS(errorOf([&] { list.find("9"); }), "no device matches \"9\". The devices are 0 (Ryzen 1, cpu)");
    }

    void greyEqualsOpenCv() {
        for (const Depth depth : {Depth::U8, Depth::U16}) {
            const Image colour = randomImage({211, 103, 3, depth});
            cv::Mat grey;
            cv::cvtColor(toMat(colour), grey, cv::COLOR_RGB2GRAY);
            VERIFY_SAME_PIXELS(selectChannel(colour, Channel::Grey), fromMat(grey));
        }
        const Image rgba = randomImage({1, 1, 4, Depth::F64});
        const QList<double> s = samplesOf(rgba);
        QCOMPARE(selectChannel(rgba, Channel::Grey).at(0, 0), 0.299 * s[0] + 0.587 * s[1] + 0.114 * s[2]);
        QCOMPARE(samplesOf(selectChannel(rgba, Channel::All)), s.mid(0, 3));
        QCOMPARE(selectChannel(rgba, Channel::Blue).at(0, 0), s[2]);
        QCOMPARE(selectChannel(rgba, Channel::Alpha).at(0, 0), s[3]);
        VERIFY_CONTAINS(errorOf([] { selectChannel(randomImage({1, 1}), Channel::Red); }), "no red channel");
    }
};

REGISTER_SUITE(EvaluatorTest);

} // namespace umatscope::test

#include "EvaluatorTest.moc"
