#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/TiffMaker.h"

#include <QDir>

#include <bit>
#include <random>

namespace umatscope::test {

/// Draws combinations of features, and checks laws that need no oracle. UMATSCOPE_TEST_DRAWS asks for more draws.
// NOLINTNEXTLINE(bugprone-random-generator-seed): each draw seeds the dice, so that it can be repeated.
class CombinationsTest : public QObject {
    Q_OBJECT

    static constexpr int width = 61;
    static constexpr int height = 47;
    static constexpr int pages = 4;
    static constexpr int noData = 250;

    struct Case {
        QString input;
        QStringList options;
        QStringList before;
        QStringList selection;
        QStringList after;
        bool hasNoData = false;
        std::function<bool(int x, int y)> isInside = [](int, int) { return true; };

        QStringList chain() const {
            QStringList words = options + selection;
            for (const QString& step : before)
                words << "--before" << step;
            for (const QString& step : after)
                words << "--after" << step;
            return words;
        }
    };

    struct Outcome {
        QList<Image> results;
        QList<QByteArray> rows;
    };

    Scratch m_scratch;
    std::mt19937 m_dice;

    /// A block of no-data moves from page to page.
    static bool lacksData(int x, int y, int page) { return x / 9 == page && y > 14 && y < 30; }

    /// Discs that move and touch, on a ground with some texture. Each band has its own brightness.
    static int sampleAt(int x, int y, int page, int band) {
        bool isInDisc = false;
        for (const auto& [left, top, radius] :
             {std::array{9, 10, 7}, {20, 12, 7}, {14, 33, 5}, {38, 24, 9}, {49, 40, 3}})
            isInDisc = isInDisc || std::hypot(x - left - 2 * page, y - top) < radius;
        return lacksData(x, y, page) ? noData : (isInDisc ? 150 : 20) + 9 * band + (x * 7 + y * 13 + page) % 11;
    }

    QString makeStack(const QString& name, TiffPage form) const {
        QList<TiffPage> stack;
        form.width = width;
        form.height = height;
        for (int page = 1; page <= pages; ++page) {
            form.stored = [page, isFloat = form.bits == 32](int x, int y, int band) -> std::uint64_t {
                const int sample = sampleAt(x, y, page, band);
                return isFloat ? std::bit_cast<std::uint32_t>(static_cast<float>(sample)) : sample;
            };
            stack << form;
        }
        writeTestTiff(m_scratch.path(name), stack);
        return m_scratch.path(name);
    }

    int below(qsizetype count) { return static_cast<int>(m_dice() % count); }
    QString oneOf(const QStringList& choices) { return choices[below(choices.size())]; }
    QStringList someOf(const QStringList& choices, int most) {
        QStringList some;
        for (int left = below(most + 1); left > 0; --left)
            some << oneOf(choices);
        return some;
    }

    void drawArea(Case& drawn) {
        const int kind = below(4);
        if (kind == 1) {
            drawn.options << "--within"
                          << "polygon:3.5,-1,41.5,-1,41.5,38.5,3.5,38.5";
            drawn.isInside = [](int x, int y) { return x > 3 && x < 42 && y < 39; };
        } else if (kind == 2) {
            drawn.options << "--within"
                          << "ellipse:30,22,20.2,20.2";
            drawn.isInside = [](int x, int y) { return std::hypot(x - 30, y - 22) < 20.2; };
        } else if (kind == 3) {
            drawn.isInside = [](int x, int y) { return (x + y) % 40 < 31; };
            drawn.options << "--within"
                          << m_scratch.save("area.png", makeImage(width, height, Depth::U8, drawn.isInside));
        }
    }

    Case draw() {
        const QString motion = "kernel::/kernels/motion.cl";
        Case drawn{m_scratch.path(oneOf({"grey.tif", "bands.tif", "floats.tif", "colours.mkv"}))};
        QStringList cleaning{"open:3", "dilate:5", "split", "invert", "fill-holes", "keep:circularity=0.6..", motion};
        if (!drawn.input.endsWith("grey.tif")) {
            const QString other = drawn.input.endsWith("bands.tif") ? "5" : oneOf({"blue", "3"});
            drawn.options << "--channel" << oneOf({"grey", "2"}) << "--measure-in" << other;
            cleaning << "keep:mean_" + other + "=100..";
        }
        drawn.hasNoData = below(2) == 1;
        if (drawn.hasNoData)
            drawn.options << "--nodata" << QString::number(noData);
        if (below(2) == 1)
            drawn.options << "--pixel-size"
                          << "0.5x0.7um";
        drawArea(drawn);
        drawn.before = someOf({"blur:1", "median:3", "tophat:21", motion}, 2);
        drawn.selection =
            oneOf({"--thresh otsu", "--thresh 90 --maxval 200", "--thresh 90 --type binary-inv",
                   "--local mean --window 15 --offset -3", "--thresh 90 --kernel :/kernels/naive-scalar.cl",
                   "--kernel :/kernels/motion.cl", "--kernel " + dataPath("kernels/selects-all.cl")})
                .split(' ');
        drawn.after = someOf(cleaning, 3);
        return drawn;
    }

    Outcome outcomeOf(const QString& input, const QStringList& options) const {
        const QString result = m_scratch.path("result.tif");
        const QString table = m_scratch.path("objects.csv");
        const Finished run = runUmatscope(QStringList{"run", input, "-o", result, "--objects", table} + options);
        if (run.status != 0)
            throw Error((options.join(' ') + ": " + run.err).toStdString());
        Outcome outcome{{}, contentOf(table).split('\n').mid(1)};
        outcome.rows.removeAll("");
        for (int page = 1; page <= readImage(result).pages; ++page)
            outcome.results << readImage(result, page).image;
        return outcome;
    }

    static bool areAlike(const Outcome& first, const Outcome& second) {
        return first.rows == second.rows && std::ranges::equal(first.results, second.results, {}, samplesOf, samplesOf);
    }

private slots:
    void initTestCase() {
        makeStack("grey.tif", {});
        makeStack("bands.tif", {.samples = 5, .bits = 16, .planar = true, .extraSamples = {0, 0, 0, 0}});
        makeStack("floats.tif", {.samples = 3, .bits = 32, .sampleFormat = 3, .photometric = 2});
        QCOMPARE(runUmatscope({"run", makeStack("colours.tif", {.samples = 3, .photometric = 2}), "--channel", "all",
                               "--type", "tozero", "--thresh", "0", "-o", m_scratch.path("colours.mkv")})
                     .status,
                 0);
        QVERIFY(QDir().mkpath(m_scratch.path("recipes")));
    }

    void theLawsHold_data() {
        QTest::addColumn<int>("seed");
        for (int seed = 1; seed <= std::max(24, qEnvironmentVariableIntValue("UMATSCOPE_TEST_DRAWS")); ++seed)
            QTest::addRow("%d", seed) << seed;
    }

    void theLawsHold() {
        QFETCH(int, seed);
        m_dice.seed(seed);
        const Case drawn = draw();
        const QStringList all{"--page", "all"};
        const QString recipe = m_scratch.path("recipes/saved.json");
        const Outcome whole = outcomeOf(drawn.input, drawn.chain() + all << "--save-recipe" << recipe);
        const auto named = [&](const QString& law) {
            return (law + ": " + drawn.input + ' ' + drawn.chain().join(' ')).toUtf8();
        };
        QCOMPARE(whole.results.size(), pages);

        for (int at = 0; at < pages * height * width; ++at) {
            const auto [page, y, x] = std::array{at / width / height + 1, at / width % height, at % width};
            if (!drawn.isInside(x, y) || (drawn.hasNoData && lacksData(x, y, page)))
                QVERIFY2(whole.results[page - 1].at(x, y) == 0, named("Nothing outside the valid pixels is selected"));
        }

        Case copying = drawn;
        QStringList& steps = below(2) == 0 ? copying.before : copying.after;
        steps.insert(below(steps.size() + 1), "kernel:" + dataPath("kernels/copy.cl"));
        QVERIFY2(areAlike(outcomeOf(drawn.input, copying.chain() + all), whole),
                 named("A copying kernel changes nothing in " + copying.chain().join(' ')));

        const int page = 2 + below(pages - 1);
        Outcome ofPage{{whole.results[page - 1]}, whole.rows};
        ofPage.rows.removeIf([&](const QByteArray& row) { return row.split(',')[1].toInt() != page; });
        QVERIFY2(areAlike(outcomeOf(drawn.input, drawn.chain() << "--page" << QString::number(page)), ofPage),
                 named(QString("Page %1 alone is that page of all").arg(page)));

        QVERIFY2(areAlike(outcomeOf(drawn.input, QStringList{"--recipe", recipe} + all), whole),
                 named("A saved recipe repeats its run"));
    }
};

REGISTER_SUITE(CombinationsTest);

} // namespace umatscope::test

#include "CombinationsTest.moc"
