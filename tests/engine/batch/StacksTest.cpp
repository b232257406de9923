#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OptionJobs.h"
#include "tests/support/Suite.h"
#include "tests/support/TiffMaker.h"

#include <tiffio.h>

namespace umatscope::test {

/// From its fourth page or so on, a stack is read into padded memory that earlier pages have used.
class StacksTest : public QObject {
    Q_OBJECT

    static constexpr int pages = 9;
    const Scratch m_scratch;
    const QString m_stack = m_scratch.path("stack.tif");

    static std::uint64_t sampleAt(int x, int y, int page) { return 1 + (x * 7 + y * 13 + page * 31 + x * y) % 250; }

    void writeStack(TiffPage form, const char* mode = "w") const {
        QList<TiffPage> all;
        for (int page = 0; page < pages; ++page) {
            form.stored = [page](int x, int y, int) { return sampleAt(x, y, page); };
            all << form;
        }
        writeTestTiff(m_stack, all, mode);
    }

    Finished runAll(const QStringList& options) const {
        return runUmatscope(QStringList{"run", m_stack, "--page", "all", "--cache-dir", m_scratch.path("cache")} +
                            options);
    }

    /// Saves every page as it was read.
    Finished copyAll() const { return runAll({"--type", "tozero", "--thresh", "0", "-o", m_scratch.path("copy.tif")}); }

private slots:
    void everyPageHasItsOwnSamples_data() {
        QTest::addColumn<int>("bits");
        QTest::addColumn<int>("compression");
        QTest::addColumn<QByteArray>("mode");
        QTest::newRow("u8") << 8 << COMPRESSION_NONE << QByteArray("w");
        QTest::newRow("u16, big-endian") << 16 << COMPRESSION_NONE << QByteArray("wb");
        QTest::newRow("u16, compressed") << 16 << COMPRESSION_PACKBITS << QByteArray("w");
    }

    void everyPageHasItsOwnSamples() {
        QFETCH(int, bits);
        QFETCH(int, compression);
        QFETCH(QByteArray, mode);
        writeStack({.width = 1501, .height = 803, .bits = bits, .compression = compression}, mode);
        QCOMPARE(copyAll().status, 0);
        for (const int page : {0, pages - 2, pages - 1})
            VERIFY_SAME_PIXELS(readImage(m_scratch.path("copy.tif"), page + 1).image,
                               makeImage(1501, 803, bits == 8 ? Depth::U8 : Depth::U16,
                                         [page](int x, int y) { return sampleAt(x, y, page); }));
    }

    void whatASparsePageLeavesOutIsNotAnEarlierPage() {
        constexpr int side = 48;
        {
            const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(qUtf8Printable(m_stack), "w"), TIFFClose);
            QByteArray strip(side * side / 2, 9);
            for (int page = 1; page <= pages; ++page) {
                for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, side},
                                                 {TIFFTAG_IMAGELENGTH, side},
                                                 {TIFFTAG_BITSPERSAMPLE, 8},
                                                 {TIFFTAG_ROWSPERSTRIP, side / 2},
                                                 {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                                 {TIFFTAG_COMPRESSION, COMPRESSION_PACKBITS}})
                    TIFFSetField(tiff.get(), tag, value);
                for (int index = 0; index < (page < pages ? 2 : 1); ++index)
                    TIFFWriteEncodedStrip(tiff.get(), index, strip.data(), strip.size());
                TIFFWriteDirectory(tiff.get());
            }
        }
        QCOMPARE(copyAll().status, 0);
        VERIFY_SAME_PIXELS(readImage(m_scratch.path("copy.tif"), pages).image,
                           makeImage(side, side, Depth::U8, [](int, int y) { return y < side / 2 ? 9 : 0; }));
    }

    /// The first page alone finds the area's rim, and the others use that.
    void anAreaHoldsForEveryPage() {
        writeStack({.width = 131, .height = 70});
        const QStringList chain{"--within", "ellipse:60,30,55,24", "--before", "blur:2", "--thresh", "otsu", "-o"};
        QCOMPARE(runAll(chain + QStringList{m_scratch.path("all.tif")}).status, 0);
        runUmatscope(QStringList{"run", m_stack, "--page", "9", "--device", "host"} + chain +
                     QStringList{m_scratch.path("one.tif")});
        VERIFY_SAME_PIXELS(readImage(m_scratch.path("all.tif"), pages).image,
                           readImage(m_scratch.path("one.tif")).image);
    }

    void anEditedKernelIsTimedOnceAndComparedOnEveryPage() {
        writeStack({.width = 131, .height = 70});
        const Finished run = runAll({"--json", "--kernel", m_scratch.write("edited.cl", builtInWith("").toUtf8())});
        QCOMPARE_GT(run.at("edited_kernel_ms").toDouble(), 0);
        QCOMPARE(run.at("edited_kernel_ms", pages - 1), run.at("edited_kernel_ms"));
        QCOMPARE(run.at("differing_pixels", pages - 1), 0);
    }

    void aRowsPartsAddUpAndNoStepExceedsThem() {
        constexpr double rounding = 1e-6;
        writeStack({.width = 401, .height = 300});
        const Finished run =
            runAll({"--json", "--before", "blur:2", "--thresh", "otsu", "--after", "split", "--objects",
                    m_scratch.path("objects.csv"), "--measure", "all", "-o", m_scratch.path("all.tif")});
        QCOMPARE(run.rows().size(), pages);
        for (const QJsonObject& row : run.rows()) {
            const QJsonObject ms = row["ms"].toObject();
            double parts = 0;
            for (const char* part : {"start", "read", "build", "upload", "launch", "histogram", "download", "frame",
                                     "store", "save", "other"})
                parts += ms[part].toDouble(NAN);
            QCOMPARE_LT(std::abs(parts - ms["total"].toDouble()), rounding);
            QVERIFY(ms["read"].toDouble() > 0 && ms["save"].toDouble() > 0);

            double steps = 0;
            for (const QJsonValue step : row["steps"].toArray())
                steps += step["ms"].toDouble();
            QCOMPARE_LE(steps, parts - ms["start"].toDouble() - ms["read"].toDouble() - ms["save"].toDouble());
        }
    }

    void theBenchmarkHasAJobForEveryOperation() {
        std::set<const Operation*> timed;
        for (const OptionJob& job : optionJobs(m_scratch, {{{64, 64}, {0, 255}}})) {
            std::vector<std::string> words{"umatscope", "run", "image", "--page", "all"};
            std::ranges::transform(job.options, std::back_inserter(words), &QString::toStdString);
            for (const Step& step : parsedRecipe(words).chain.steps())
                timed.insert(step.operation);
        }
        for (const Operation& operation : operations())
            QVERIFY2(timed.contains(&operation), operation.name.c_str());
    }
};

REGISTER_SUITE(StacksTest);

} // namespace umatscope::test

#include "StacksTest.moc"
