#include "engine/ops/histogram/DeviceHistogram.h"
#include "engine/ops/threshold/HostThreshold.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

class HistogramTest : public QObject {
    Q_OBJECT

    Rig m_rig;
    DeviceHistogram m_counter;

    Histogram onDevice(const UMat& mat) { return m_counter.count(m_rig.cache, mat); }

private slots:
    void equalsTheHostVersion() {
        Dice dice(3);
        for (const Depth depth : allDepths) {
            for (int round = 0; round < 10; ++round) {
                const Image image =
                    randomImage({dice.between(1, 900), dice.between(1, 300), dice.between(1, 4), depth}, round);
                const Rect region = dice.rectIn(image.shape());
                const UMat mat = m_rig.upload(image);
                const Histogram whole = onDevice(mat);
                QCOMPARE(whole, hostHistogram(image));
                QCOMPARE(std::accumulate(whole.counts.begin(), whole.counts.end(), std::size_t{0}),
                         image.shape().samples());
                QCOMPARE(onDevice(mat.view(region)), hostHistogram(image.view(region)));
                for (const double thresh : {image.at(0, 0), -1e30})
                    QCOMPARE(m_counter.countAbove(m_rig.cache, mat, thresh), countAbove(image, thresh));
            }
            const Image flat = makeImage(500, 300, depth, [](int, int) { return 77; });
            QCOMPARE(onDevice(m_rig.upload(flat)), hostHistogram(flat));
        }
        QCOMPARE(m_rig.cache.counts(Purpose::Chain).compiles, 7);
    }

    void givesEachValueItsBin() {
        const Histogram histogram = onDevice(m_rig.upload(rowImage(Depth::S16, {-32768, -1, -1, 32767})));
        QCOMPARE(histogram.counts.front(), 1U);
        QCOMPARE(histogram.counts.at(32767), 2U);
        QCOMPARE(histogram.valueOf(32767), -1);
        QCOMPARE(histogram.counts.back(), 1U);
    }

    void binsFloatsBetweenTheirFiniteEnds() {
        for (const Depth depth : {Depth::F32, Depth::F64}) {
            const Histogram histogram =
                onDevice(m_rig.upload(rowImage(depth, {qQNaN(), 0, 1, 1.5, 256, qInf(), -qInf()})));
            QCOMPARE(histogram.range, (Range{0, 256}));
            QCOMPARE(histogram.nonFinite, 3U);
            QCOMPARE(histogram.counts.at(1), 2U);
            QCOMPARE(histogram.counts.back(), 1U);
            QCOMPARE(histogram.valueOf(1), 1.5);

            const Range widest = limits(depth);
            for (const QList<double>& row :
                 {QList{widest.lowest, 0.0, 5.0, widest.highest}, QList{1e-44, 3e-44}, QList{qQNaN()}})
                QCOMPARE(onDevice(m_rig.upload(rowImage(depth, row))), hostHistogram(rowImage(depth, row)));
        }
    }
};

REGISTER_SUITE(HistogramTest);

} // namespace umatscope::test

#include "HistogramTest.moc"
