#include "engine/base/Text.h"
#include "engine/recipe/PageFeed.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"
#include "tests/support/Videos.h"

namespace umatscope::test {

class MotionTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    Engine m_engine{m_scratch.storage()};

    static Image differenceOf(const Image& first, const Image& second) {
        cv::Mat difference;
        cv::absdiff(toMat(first), toMat(second), difference);
        return fromMat(difference);
    }

    Image outputOf(std::size_t step, const Source& source, const QString& options, const char* device = "") {
        return m_engine.evaluator.evaluate({source, recipeOf(options).chain, device, true}).outputOf(step);
    }

private slots:
    void itEqualsOpenCvAndStartsWithZeros() {
        for (const char* device : {"", "host"}) {
            for (const Depth depth : {Depth::U8, Depth::S8, Depth::U16, Depth::S16, Depth::F32}) {
                const auto frame = [&, span = std::min(limits(depth).highest, 1e4)](int seed) {
                    return makeImage(45, 7, depth, [&](int x, int y) { return span * std::sin(seed * x + y); });
                };
                Source source(frame(1));
                VERIFY_SAME_PIXELS(outputOf(0, source, "--before motion", device), Image(source.image.shape()));
                source.previous = std::make_shared<const Source>(frame(2));
                VERIFY_SAME_PIXELS(outputOf(0, source, "--before motion", device), differenceOf(frame(1), frame(2)));
            }
        }
    }

    void unknownSamplesAreNoMotion() {
        Source source(rowImage(Depth::F32, {NAN, 1, INFINITY, 5}));
        source.previous = std::make_shared<const Source>(rowImage(Depth::F32, {1, NAN, INFINITY, 7}));
        QCOMPARE(samplesOf(outputOf(0, source, "--before motion")), QList<double>({0, 0, 0, 2}));
        source = Source(rowImage(Depth::U8, {9, 9}));
        source.previous = std::make_shared<const Source>(rowImage(Depth::U8, {255, 4}), Image(),
                                                         NoData{rowImage(Depth::U8, {255, 0})});
        QCOMPARE(samplesOf(outputOf(0, source, "--before motion")), QList<double>({0, 5}));
    }

    void itsRangeHoldsTheDifferencesOfBothFrames() {
        Source source(rowImage(Depth::U16, {100, 110}));
        source.previous = std::make_shared<const Source>(rowImage(Depth::U16, {900, 1100}));
        QVERIFY(recipeOf("--before motion").chain.after(Stage::Prepare, source.stepInput()).range == Range({0, 1000}));
    }

    void anUnexpectedPageBeforeIsNamed() {
        const auto noticesOf = [](const QString& file, const QString& options) {
            const Reading reading = recipeOf(options).reading();
            return qs(join(Document::read(toPath(dataPath("work/" + file)), reading, openImage).notices(), " "));
        };
        VERIFY_CONTAINS(noticesOf("hot-pixel.tif", "--before motion"), "the page before is this image itself");
        VERIFY_CONTAINS(noticesOf("hyperstack.tif", "--before motion"), "belongs to another channel");
        QVERIFY(!noticesOf("hyperstack.tif", "--before motion --channel 2").contains("another channel"));
        QVERIFY(!noticesOf("hyperstack.tif", "--thresh 9").contains("page before"));
    }

    void theFrameBeforeIsNotRunAgain() {
        const Recipe recipe =
            recipeOf("--before blur:1 --before motion --before median:3 --before motion --type tozero --thresh 0");
        for (const bool keepsOnlyResult : {false, true}) {
            Engine engine(m_scratch.storage());
            PageFeed feed(Document::read(toPath(makeVideo(m_scratch, "clip.mkv")), recipe.reading(), openImage), 2,
                          PageFeed::Course::through(5, true));
            int frames = 0;
            while (const std::optional<Document> page = feed.next()) {
                Request request = recipe.requestFor(*page);
                request.keepsOnlyResult = keepsOnlyResult;
                const Image found = runOn(engine, request).picture;
                Reading alone = recipe.reading();
                alone.page = ++frames;
                VERIFY_SAME_PIXELS(
                    found, runOn(m_engine, {Document::read(page->path, alone, openImage).source, recipe.chain, "host"})
                               .picture);
                QCOMPARE(finiteRange(found).highest > 0, frames > 1);
            }
            QCOMPARE(frames, 5);
            QCOMPARE(engine.cache.counts(Purpose::Background), CacheCounts());
        }
    }

    void runVerifiesItOnAVideo() {
        const Finished run =
            runUmatscope({"run", ":/samples/moving", "--frames", "3", "--before", "blur:1", "--before", "motion",
                          "--thresh", "20", "--objects", m_scratch.path("o.csv"), "--verify", "--json"});
        QCOMPARE(run.status, 0);
        QCOMPARE(run.at("objects", 0), 0);
        QCOMPARE_GT(run.at("objects", 2).toInt(), 0);
    }
};

REGISTER_SUITE(MotionTest);

} // namespace umatscope::test

#include "MotionTest.moc"
