#include "engine/files/ImageSource.h"
#include "engine/files/ImageWriter.h"
#include "gui/core/Format.h"
#include "gui/core/ProductProgram.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Native.h"
#include "tests/support/Suite.h"
#include "tests/support/TiffMaker.h"
#include <QDir>
#include <QJsonArray>
#include <QProcess>
#include <QTest>
#include <csignal>

namespace umatscope::test {

class WholeFilesTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    /// `options` has spaces between them, and "@" stands for the scratch folder.
    Finished run(const QString& file, const QString& options) const {
        return runUmatscope(QStringList{"run", QDir::isAbsolutePath(file) ? file : dataPath("work/" + file), "--json",
                                        "--cache-dir", m_scratch.path("cache")} +
                            options.split(' ', Qt::SkipEmptyParts).replaceInStrings("@", m_scratch.path() + '/'));
    }

    static QList<double> column(const Finished& finished, const char* key) {
        QList<double> values;
        for (const QJsonObject& row : finished.rows())
            values << row[key].toDouble();
        return values;
    }

    static QString notices(const Finished& finished) {
        return finished.at("notices").toVariant().toStringList().join(' ');
    }

private slots:
    void methodsSeeTheRightValues() {
        for (const auto& [file, method, thresh] : {std::tuple{"imagej-blue8.tif", "otsu", 67.0},
                                                   {"imagej-inverted16.tif", "otsu", 1087.0},
                                                   {"imagej-signed16.tif", "otsu", -413.0},
                                                   {"nodata.tif", "otsu", 66.8},
                                                   {"hot-pixel.tif", "li", 119.1},
                                                   {"hot-pixel.tif", "mean", 69.93}})
            QVERIFY2(std::abs(run(file, QString("--thresh ") + method).at("thresh").toDouble() - thresh) < 0.051, file);
        QVERIFY(run("nodata.tif", "--thresh otsu --nodata none").at("thresh").toDouble() < -9000);
    }

    void aChannelOfAHyperstackKeepsItsScale() {
        for (const auto& [file, channel] : {std::pair{"hyperstack.tif", "3"}, {"channels.ome.tif", "Cy5"}}) {
            const QString options = QString("--thresh otsu --page all --verify --channel ") + channel;
            QCOMPARE(column(run(file, options), "thresh"), (QList<double>{351, 621, 648, 621}));
            QCOMPARE(column(run(file, options + " --whole-stack --bits 8 -o @s.tif --objects @o.csv"), "thresh"),
                     QList<double>(4, 972));
            const Decoded saved = readImage(m_scratch.path("s.tif"), 4);
            QCOMPARE(saved.pages, 4);
            QCOMPARE(saved.image.depth(), Depth::U8);
            QVERIFY(std::abs(saved.metadata.pixelSize.value().width - 0.325) < 1e-6);
            const QStringList object = QString(contentOf(m_scratch.path("o.csv"))).split("\r\n").at(1).split(',');
            QVERIFY(std::abs(object.at(13).toDouble() / object.at(3).toDouble() - 0.325 * 0.325) < 1e-6);
            VERIFY_CONTAINS(object.at(14), "µm²");
        }
        QCOMPARE(run("hyperstack.tif", "").at("image.pages"), 12);
        QCOMPARE(run("channels.ome.tif", "--channel Cy3").status, 2);
        VERIFY_CONTAINS(notices(run("imagej-microns.tif", "-o @m.png")), "PNG cannot hold the pixel size");
        run("imagej-microns.tif", "-o @m.tif");
        QCOMPARE(readImage(m_scratch.path("m.tif")).metadata.pixelSize.value().unit, "µm");
    }

    void theWholeStackIsOneImageToAMethod() {
        const auto value = [](int x, int y) { return static_cast<float>((x * 7 + y * 13) % 50 + y * 3); };
        QList<TiffPage> pages;
        for (const int top : {0, 21, 42})
            pages << TiffPage{.bits = 32, .sampleFormat = 3, .stored = [=](int x, int y, int) {
                                  return std::bit_cast<std::uint32_t>(value(x, top + y));
                              }};
        writeTestTiff(m_scratch.path("floats.tif"), pages);
        const QString joined = m_scratch.save("joined.tif", makeImage(37, 63, Depth::F32, value));
        for (const QString method :
             {"--thresh otsu", "--thresh li", "--thresh mean --before median:3 --before tophat:1001"}) {
            const QList<double> chosen =
                column(run(m_scratch.path("floats.tif"), method + " --page all --whole-stack"), "thresh");
            QCOMPARE(chosen, QList<double>(3, method.contains("before") ? chosen.at(0)
                                                                        : run(joined, method).at("thresh").toDouble()));
        }
        QCOMPARE(run(joined, "--whole-stack --page all").status, 2);
    }

    void aMapKeepsItsPlace() {
        QCOMPARE(run("nodata.tif", "--type binary-inv --thresh 100 --bits 8 -o @mask.tif").status, 0);
        const Decoded mask = readImage(m_scratch.path("mask.tif"));
        QCOMPARE(samplesOf(mask.image).count(255), 3583);
        QVERIFY(mask.metadata.place.size() == 3 &&
                mask.metadata.place == readImage(dataPath("work/nodata.tif")).metadata.place);
        QVERIFY(!mask.metadata.noData);

        QCOMPARE(run("sparse.tif", "--type trunc -o @kept.tif").at("image.nodata_pixels"), 16 * 64);
        const Decoded kept = readImage(m_scratch.path("kept.tif"));
        QCOMPARE(kept.metadata.noData.value(), -9999);
        QVERIFY((finiteRange(kept.image.view({64, 0, 16, 64})) == Range{-9999, -9999}));
    }

    void scansKeepTheirPagesAndResolution() {
        QCOMPARE(column(run("book.tif", "--thresh otsu --page all --bits 1 -o @book.tif"), "thresh"),
                 (QList<double>{67, 68, 72}));
        VERIFY_CONTAINS(notices(run("book.tif", "--thresh 72 --page 3 -o @third.png")), "Only page 3 of 3");
        VERIFY_SAME_PIXELS(readImage(m_scratch.path("book.tif"), 3).image,
                           readImage(m_scratch.path("third.png")).image);
        run("scan.png", "--bits 1 -o @scan.png");
        run("fax-bad-line.tif", "-o @fax.tif");
        for (const auto& [file, dpi] :
             {std::pair{"book.tif", Resolution{300, 300}}, {"scan.png", {300, 300}}, {"fax.tif", {204, 98}}})
            QVERIFY2(readImage(m_scratch.path(file)).metadata.resolution == dpi, file);
        VERIFY_CONTAINS(run("book.tif", "--page all -o @book.png").err, "only TIFF");
        QCOMPARE(run("scan.png", "--bits 1 --type trunc").status, 2);
        VERIFY_CONTAINS(notices(run("black-on-clear.png", "")), "alpha");
    }

    void whatAResultLosesIsSaid() {
        VERIFY_CONTAINS(notices(run("channels.ome.tif", "--page all -o @new/ --objects @new/objects.csv")),
                        "not their channels");
        QVERIFY(!readImage(m_scratch.path("new/channels.ome.tif")).metadata.steps.slices);
        VERIFY_CONTAINS(notices(run("nodata.tif", "--nodata 0 --type tozero -o @zero.tif")),
                        "would also mark valid pixels");
        m_scratch.write("map.pgw", "1");
        VERIFY_CONTAINS(notices(run(m_scratch.write("map.png", contentOf(dataPath("work/scan.png"))), "")), "map.pgw");
        const QList<double> used = column(run("hyperstack.tif", "--page all"), "thresh");
        QCOMPARE(used, QList<double>(12, used.at(0)));
    }

    void aMapsTransparentPixelsAreNoData() {
        SavedPage map{Image({4, 1, 2}), readImage(dataPath("work/nodata.tif")).metadata};
        map.image.row<std::uint8_t>(0)[1] = 255;
        writeImage(map, toPath(m_scratch.path("warped.tif")));
        QCOMPARE(run(m_scratch.path("warped.tif"), "").at("image.nodata_pixels"), 3);
    }

    void aFolderIsABatchInOrder() {
        QDir(m_scratch.path()).mkdir("in");
        for (int i = 1; i <= 12; ++i)
            m_scratch.write(QString("in/%1.png").arg(i), i == 5 ? "no image" : contentOf(dataPath("work/scan.png")));
        const Finished first = run(m_scratch.path("in"), "-o @out --format tif --json-errors");
        QCOMPARE(first.status, 1);
        for (int row = 0; row < 12; ++row) {
            QCOMPARE(QDir::fromNativeSeparators(first.at("input", row).toString()),
                     m_scratch.path(QString("in/%1.png").arg(row + 1)));
            QCOMPARE(first.rows()[row].contains("error"), row == 4);
        }
        VERIFY_CONTAINS(notices(run(m_scratch.path("in"), "-o @out --format tif")), "replaces");
        m_scratch.write("out/1.tif", "mine");
        VERIFY_CONTAINS(run(m_scratch.path("in"), "-o @out --format tif --keep-existing").err, "will not replace");
        QCOMPARE(contentOf(m_scratch.path("out/1.tif")), "mine");
    }

    void aStackThatEndsEarlyLeavesTheOldOutput() {
        const TiffPage page{.stored = [](int x, int y, int) { return x * y; }};
        QList<TiffPage> pages(3000, page);
        pages.last().photometric = PHOTOMETRIC_CIELAB;
        writeTestTiff(m_scratch.path("long.tif"), pages);
        const QString output = m_scratch.write("old.tif", "old");
        const QStringList arguments{"run", m_scratch.path("long.tif"), "--page", "all", "--device", "host", "-o",
                                    output};
        VERIFY_CONTAINS(runUmatscope(arguments).err, "unsupported form");

        QProcess process;
        start(process, umatscopePath(), arguments, {QString(progressVariable) + "=1"});
        process.setReadChannel(QProcess::StandardError);
        QVERIFY(process.waitForReadyRead());
        sendSignal(process, SIGINT);
        finish(process);
        QCOMPARE(contentOf(output), "old");
        QCOMPARE(QDir(m_scratch.path()).entryList({"old*"}).size(), 1);
    }
};

REGISTER_SUITE(WholeFilesTest);

} // namespace umatscope::test

#include "WholeFilesTest.moc"
