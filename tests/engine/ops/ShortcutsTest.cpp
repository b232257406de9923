#include "engine/ops/classes/Classes.h"
#include "engine/ops/histogram/Histogram.h"
#include "engine/ops/nodata/NoDataMask.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

#include <numbers>

namespace umatscope::test {

/// Where a method spares itself most of the work, it must end as the long way does.
class ShortcutsTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;

    static long double scoreOf(const std::vector<std::uint64_t>& counts, std::size_t first, std::size_t end) {
        long double count = 0;
        long double sum = 0;
        for (std::size_t bin = first; bin < end; ++bin) {
            count += counts[bin];
            sum += counts[bin] * bin;
        }
        return count > 0 ? sum * sum / count : -HUGE_VALL;
    }

    /// By trying every division of the bins from `first` to before `end`.
    static long double bestScoreOf(const std::vector<std::uint64_t>& counts, std::size_t first, std::size_t end,
                                   int classes) {
        long double best = classes == 1 ? scoreOf(counts, first, end) : -HUGE_VALL;
        for (std::size_t cut = first + 1; classes > 1 && cut < end; ++cut)
            best = std::max(best, scoreOf(counts, first, cut) + bestScoreOf(counts, cut, end, classes - 1));
        return best;
    }

private slots:
    void multiOtsuFindsTheBestOfAllDivisions() {
        constexpr std::size_t used = 22;
        Dice dice(5);
        for (int trial = 0; trial < 200; ++trial) {
            Histogram histogram = emptyHistogram(Depth::U8, {});
            // Gaps, ties and towering peaks all make divisions that no small move improves.
            for (std::size_t bin = 0; bin < used; ++bin)
                histogram.counts[bin] =
                    bin % 5 != 0 && dice.between(0, 2) == 0 ? 0 : std::uint64_t{1} << dice.between(0, trial % 20);
            const int classes = 2 + trial % 4;
            long double score = 0;
            std::size_t first = 0;
            const Chosen chosen = multiOtsu(histogram, classes);
            for (const double last : chosen.values.list("thresholds")) {
                score += scoreOf(histogram.counts, first, static_cast<std::size_t>(last) + 1);
                first = static_cast<std::size_t>(last) + 1;
            }
            score += scoreOf(histogram.counts, first, used);
            QCOMPARE_LT(static_cast<double>(bestScoreOf(histogram.counts, 0, used, classes) - score), 1e-6);
        }
    }

    void liIsTheSameFromSortedSamples() {
        Engine engine(m_scratch.storage(), {}, DeviceKind::Cpu);
        Dice dice(6);
        for (const Depth depth : {Depth::F32, Depth::S32}) {
            for (const double peaksApart : {0, 3}) {
                const Image image = makeImage(1300, 900, depth, [&](int x, int y) {
                    return x == y ? -7 : 1e4 * (dice.real(-1, 1) + dice.real(-1, 1) + (x % 3 == 0 ? peaksApart : 0));
                });
                for (const Source& source : {Source(image), Source(image, {}, {findNoData(image, -7, {})})}) {
                    const Chain chain = recipeOf("--thresh li").chain;
                    QCOMPARE(runOn(engine, {source, chain}).thresh(), runOn(engine, {source, chain, "host"}).thresh());
                }
            }
        }
    }

    void anObjectThatAllCoresShareHasTheMeasuresOfItsPixels() {
        constexpr int side = 1200;
        const auto isSet = [](int x, int y) { return x >= 0 && x < side && y >= 0 && (y % 2 == 0 || (x + y) % 5 < 2); };
        const Image image =
            makeImage(side, side, Depth::U8, [&](int x, int y) { return isSet(x, y) ? 200 + x % 7 : 0; });
        double area = 0;
        double sum = 0;
        std::array<double, 4> entries{};
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                const std::array before{isSet(x - 1, y), isSet(x, y - 1), isSet(x - 1, y - 1), isSet(x + 1, y - 1)};
                for (std::size_t way = 0; way < before.size(); ++way)
                    entries.at(way) += isSet(x, y) && !before.at(way);
                area += isSet(x, y);
                sum += image.at(x, y);
            }
        }
        for (const DeviceKind kind : {DeviceKind::Gpu, DeviceKind::Cpu}) {
            Engine engine(m_scratch.storage(), {}, kind);
            Evaluation made =
                engine.evaluator.evaluate({image, recipeOf("--objects unused --measure perimeter,sum").chain});
            QCOMPARE(made.objects()->size, 1U);
            QCOMPARE(made.objects()->row(0).at(10),
                     std::numbers::pi / 4 *
                         (entries[0] + entries[1] + (entries[2] + entries[3]) / std::numbers::sqrt2));
            QCOMPARE(made.objects()->row(0).at(11), sum);
            QCOMPARE(made.selectedShare(), area / side / side);
        }
    }

    /// Only the samples that 0.3.0 looks at are plain, so any other would show in the range.
    void outliersAreToldFromTheSameSamplesAsReleased() {
        constexpr int width = 2048;
        constexpr int height = 2400;
        constexpr int blockRows = 2048;
        for (const int validWidth : {width, 1999}) {
            const int stride = validWidth * height >> 16 | 1;
            const Image image = makeImage(width, height, Depth::U16, [&](int x, int y) {
                return x >= validWidth ? 0 : (y % blockRows * validWidth + x) % stride == 0 ? 100 + y % 2 : 60'000;
            });
            const Source source(image, {}, {findNoData(image, 0, {})});
            QCOMPARE(source.range, (Range{100, 60'000}));
            QCOMPARE(source.robustRange, (Range{100, 101}));
        }
    }

    void aWindowLongerThanATileHasTheSameExtremes() {
        Engine engine(m_scratch.storage(), {}, DeviceKind::Gpu);
        for (const Shape& shape : {Shape{333, 290}, Shape{150, 171, 3, Depth::U16}, Shape{97, 130, 1, Depth::F32}}) {
            // On noise, every wide window would have the same extremes.
            const Image image = makeImage(shape.width * shape.channels, shape.height, shape.depth, [](int x, int y) {
                return 120 + 50 * std::sin(x / 61.0) + 50 * std::cos(y / 47.0) + (x * 7 + y * 13) % 19;
            });
            Image pixels(shape);
            std::memcpy(pixels.rowData(0), image.rowData(0), shape.bytes());
            for (const int size : {17, 33, 64, 65, 96, 127, 301, 700}) {
                const Chain chain = recipeOf(QString("--before tophat:%1").arg(size)).chain;
                QCOMPARE(engine.evaluator.evaluate({.source = pixels, .chain = chain, .keepsAll = true}).verify(), 0U);
            }
        }
    }

    void distancesFarFromTheRimAreExactInBothForms() {
        const Image mask = makeImage(530, 1200, Depth::U8, [](int x, int y) {
            const bool isHole = (x == 400 && y == 333) || (x == 90 && y > 1000) || std::hypot(x - 250, y - 700) < 9;
            return isHole || (y < 40 && x > 300) ? 0 : 255;
        });
        for (const DeviceKind kind : {DeviceKind::Gpu, DeviceKind::Cpu}) {
            Engine engine(m_scratch.storage(), {}, kind);
            QCOMPARE(engine.evaluator
                         .evaluate({.source = mask, .chain = recipeOf("--after split:0.1").chain, .keepsAll = true})
                         .verify(),
                     0U);
        }
    }
};

REGISTER_SUITE(ShortcutsTest);

} // namespace umatscope::test

#include "ShortcutsTest.moc"
