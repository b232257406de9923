#include "engine/check/Dice.h"
#include "gui/core/Format.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

class ObjectsTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;
    Engine m_usual{m_scratch.storage()};
    Engine m_asGpu{m_scratch.storage(), {}, DeviceKind::Gpu};

    static Evaluation measure(Engine& engine, const Image& image, int connectivity, double thresh = 127) {
        return engine.evaluator.evaluate(
            {.source = image,
             .chain = chainOf({{"thresh", thresh}, {"connectivity", 1.0 * connectivity}}, {{&objectsOperation()}}),
             .keepsAll = true});
    }

    static void expectOpenCvs(Evaluation& run, const Image& image, int connectivity) {
        cv::Mat labels;
        cv::Mat stats;
        cv::Mat centroids;
        const int count =
            cv::connectedComponentsWithStats(toMat(image) > 127, labels, stats, centroids, connectivity) - 1;
        QCOMPARE(run.report().objects(), std::size_t(count));
        std::vector<int> inReadingOrder;
        std::vector<double> sums(count + 1);
        for (int i = 0; i < image.width() * image.height(); ++i) {
            const int label = labels.at<int>(i);
            if (label > 0 && sums[label] == 0)
                inReadingOrder.push_back(label);
            sums[label] += image.row<std::uint8_t>(i / image.width())[i % image.width()];
        }
        for (int row = 0; row < count; row += 1 + row / 500) {
            const Object object = objectAt(*run.objects(), row);
            const int label = inReadingOrder[row];
            const int* theirs = stats.ptr<int>(label);
            QCOMPARE(object.box, (Rect{theirs[0], theirs[1], theirs[2], theirs[3]}));
            QCOMPARE(object.area, std::uint64_t(theirs[4]));
            QCOMPARE(QPointF(object.x, object.y),
                     QPointF(centroids.at<double>(label, 0), centroids.at<double>(label, 1)));
            QCOMPARE(object.mean, sums[label] / theirs[4]);
        }
    }

private slots:
    void equalsOpenCv_data() {
        QTest::addColumn<QString>("pattern");
        for (const char* pattern : {"spiral", "checkerboard", "full", "column", "empty", "noise", "comb", "row"})
            QTest::newRow(pattern) << pattern;
    }

    void equalsOpenCv() {
        QFETCH(QString, pattern);
        const Image image = hardMask(pattern, 611);
        for (Engine* engine : {&m_usual, &m_asGpu}) {
            for (const int connectivity : {4, 8}) {
                Evaluation run = measure(*engine, image, connectivity);
                expectOpenCvs(run, image, connectivity);
                QCOMPARE(run.verify(), 0U);
            }
        }
    }

    void measuresTheUnpreparedImageAtEveryDepth() {
        for (const Depth depth : allDepths) {
            const Image image = rowImage(depth, {0, 0, 0, 100, 120, 110, 0, 0, 0});
            Chain chain = recipeOf("--before median:3 --thresh 50 --objects unused").chain;
            const Object object = objectAt(*m_usual.evaluator.evaluate({image, chain}).objects(), 0);
            QCOMPARE((QList{object.mean, object.lowest, object.highest, object.x}), (QList<double>{110, 100, 120, 4}));
        }
    }

    void aPixelNamesItsObject() {
        const Image image = rowImage(Depth::U8, {200, 0, 200, 200, 0, 200});
        for (const char* device : {"", "host"}) {
            Evaluation run = m_usual.evaluator.evaluate({image, chainOf({}, {{&objectsOperation()}}), device});
            QCOMPARE((QList{run.objectAt(0, 0), run.objectAt(1, 0), run.objectAt(3, 0), run.objectAt(5, 0)}),
                     (QList<std::size_t>{1, 0, 2, 3}));
        }
    }

    /// The sums of a gigapixel's coordinates and values take 45 and 38 bits. These pass 32 too, with far less memory.
    void sumsCarryBeyond32Bits() {
        for (const Shape& shape : {Shape{8192, 2100}, Shape{3'000'000, 2, 1, Depth::U16}}) {
            Image image(shape);
            toMat(image).setTo(limits(shape.depth).highest);
            const Object object = objectAt(*measure(m_usual, image, 8).objects(), 0);
            QCOMPARE(object.area, shape.pixels());
            QCOMPARE((QList{object.x, object.y, object.mean}),
                     (QList{(shape.width - 1) / 2.0, (shape.height - 1) / 2.0, limits(shape.depth).highest}));
        }
    }
};

REGISTER_SUITE(ObjectsTest);

} // namespace umatscope::test

#include "ObjectsTest.moc"
