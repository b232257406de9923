// Files that are easy to misread. Each expected value is that of GDAL, ImageJ, libvips or OpenCV, or true by
// construction.
#include "engine/base/Text.h"
#include "engine/files/ImageWriter.h"
#include "engine/files/tiff/TiffWriter.h"
#include "engine/image/Channel.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/TiffMaker.h"

#include <QDir>

namespace umatscope::test {

class HardFilesTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const QString m_saved = m_scratch.path("saved.tif");

    static QString hard(const QString& name) { return dataPath("hard/" + name); }

    /// `line` is a file and options with spaces between them. The result and its objects are saved.
    Finished run(const QString& line, bool measures = true) const {
        QStringList words = line.split(' ').replaceInStrings("@", hard(""));
        words.first() = QDir::isAbsolutePath(words.first()) ? words.first() : hard(words.first());
        if (measures)
            words << "--objects" << m_scratch.path("objects.csv");
        QFile::remove(m_saved);
        return runUmatscope(QStringList{"run", "--json", "-o", m_saved, "--cache-dir", m_scratch.path("cache")} +
                            words);
    }

    /// One column of the table, with spaces between its cells.
    QString objects(int column) const {
        QStringList cells = QString(contentOf(m_scratch.path("objects.csv"))).split("\r\n", Qt::SkipEmptyParts).mid(1);
        for (QString& row : cells)
            row = row.section(',', column, column).remove('"');
        return cells.join(' ');
    }
    QString areas() const { return objects(3); }
    QString calibratedAreas() const { return objects(13) + ' ' + objects(14); }

    static QString notices(const Finished& finished) {
        return finished.at("notices").toVariant().toStringList().join(' ');
    }

    static qsizetype noDataIn(const Decoded& decoded) {
        return decoded.missing.empty() ? 0 : samplesOf(decoded.missing).count(255);
    }

private slots:
    void theNoDataTagNamesAStoredValue() {
        QCOMPARE(run("palette-nodata.tif --thresh 200").at("image.nodata_pixels"), 512);
        QCOMPARE(areas(), "1024");
        QCOMPARE(run("nbits2-nodata.tif --thresh 200").at("image.nodata_pixels"), 8 * 64);
        QCOMPARE(finiteRange(readImage(m_saved).image.view({0, 0, 64, 8})).highest, 0);

        writeTestTiff(m_scratch.path("white.tif"),
                      {{.photometric = PHOTOMETRIC_MINISWHITE,
                        .stored = [](int x, int, int) { return x == 0 ? 0 : 255; },
                        .tags =
                            [](TIFF* tiff) {
                                static std::string name = "NoData";
                                const TIFFFieldInfo kind{TIFFTAG_GDAL_NODATA, -1, -1, TIFF_ASCII,
                                                         FIELD_CUSTOM,        1,  0,  name.data()};
                                TIFFMergeFieldInfo(tiff, &kind, 1);
                                TIFFSetField(tiff, TIFFTAG_GDAL_NODATA, "0");
                            }}});
        QCOMPARE(run(m_scratch.path("white.tif")).at("image.nodata_pixels"), 21);
    }

    void coloursOfEightBitsAreNoDataOnlyTogether() {
        for (const QString channel : {"grey", "red", "1", "3"})
            QCOMPARE(run("rgb.tif --channel " + channel).at("image.nodata_pixels"), 32);
    }

    void whatASparseFileLeavesOutIsZeroWithoutATag() {
        const Finished sparse = run("sparse-untagged.tif --thresh otsu");
        QCOMPARE(sparse.at("thresh"), 0);
        QVERIFY(sparse.at("image.nodata_pixels").isUndefined());
    }

    void aSidecarsValuesAreNamed() {
        VERIFY_CONTAINS(notices(run("pam.tif")), "pam.tif.aux.xml holds the no-data value 3 and the scale 0.1");
    }

    void stepsKeepNoDataOut() {
        run("dem.tif --before kernel:@/copy.cl --before blur:2 --thresh 50");
        QCOMPARE(areas(), "3500");
        QCOMPARE(run("collar.tif --thresh 100 --after clear-border --verify").at("objects"), 1);
    }

    void validPixelsNeverBecomeNoData() {
        VERIFY_CONTAINS(notices(run("z.tif --before tophat:9 --type trunc --thresh 150", false)),
                        "would also mark valid");
        const Decoded saved = readImage(m_saved);
        QVERIFY(!saved.metadata.noData);
        QCOMPARE(noDataIn(saved), 300);
        run("z.tif --type trunc --thresh 150", false);
        QVERIFY(readImage(m_saved).metadata.noData == 0.0 && readImage(m_saved).missing.empty());
    }

    void aMaskKeepsItsNoData() {
        QCOMPARE(run("gdal-mask.tif").at("image.nodata_pixels"), 8 * 48);
        QCOMPARE(areas(), "100");
        QCOMPARE(run("gdal-mask.tif --nodata none").at("objects"), 2);
        for (const QString bits : {"", " --bits 8", " --bits 1"}) {
            run("collar.tif --thresh 100" + bits);
            const Decoded saved = readImage(m_saved);
            QCOMPARE(saved.pages, 1);
            QCOMPARE(noDataIn(saved), 520);
            QCOMPARE(samplesOf(saved.image).count(0), 40 * 40 - 64);
        }
        VERIFY_CONTAINS(
            qs(writeImage({Image({2, 1}), {}, false, rowImage(Depth::U8, {0, 255})}, toPath(m_scratch.path("m.png")))
                   .at(0)),
            "PNG cannot hold the mask of no-data");
    }

    void eachPageOfAStackKeepsItsOwnMask() {
        saveAtomically(toPath(m_saved), [](std::ostream& output) {
            TiffWriter writer(output, {.slices = 3});
            for (const Image& noDataMask : {rowImage(Depth::U8, {255, 0}), Image(), rowImage(Depth::U8, {255, 255})})
                writer.add({Image({2, 1}), {}, false, noDataMask});
        });
        QCOMPARE(readImage(m_saved).pages, 3);
        for (const auto& [page, noDataMask] : {std::pair{1, 1}, {2, 0}, {3, 2}})
            QCOMPARE(noDataIn(readImage(m_saved, page)), noDataMask);
    }

    void aScaleIsExplainedAndKept() {
        VERIFY_CONTAINS(notices(run("scaled.tif --thresh 0.4")), "The stored thresh that means 0.4 is 400.");
        QVERIFY(!readImage(m_saved).metadata.scale);
        run("scaled.tif --thresh 400 --type tozero", false);
        QVERIFY((readImage(m_saved).metadata.scale == ValueScale{0.001, 0}));
    }

    void onlyTrueMetresGiveAnArea() {
        for (const QString file : {"mesri.tif", "mcustom.tif"})
            QVERIFY(run(file + " --thresh 1").at("image.pixel_size").isUndefined());
        run("m27700v11.tif --thresh 1");
        QCOMPARE(calibratedAreas(), "51200 102400 m² m²");

        Metadata map = readImage(hard("m27700v11.tif")).metadata;
        for (const auto& [system, isMetric] :
             {std::pair{2154, true}, {32633, true}, {2263, false}, {3857, false}, {3994, false}, {1, false}}) {
            std::get<std::vector<std::uint16_t>>(map.place.at(34735)).back() = system;
            writeImage({Image({2, 1}), map}, toPath(m_saved));
            QVERIFY2(readImage(m_saved).metadata.pixelSize.has_value() == isMetric,
                     qPrintable(QString::number(system)));
        }
    }

    void oneBitIsGroup4OnlyForScans() {
        for (const auto& [file, compression, photometric] :
             {std::tuple{hard("m27700v11.tif"), COMPRESSION_NONE, PHOTOMETRIC_MINISBLACK},
              {hard("ij-angstrom.tif"), COMPRESSION_NONE, PHOTOMETRIC_MINISBLACK},
              {dataPath("work/scan.png"), COMPRESSION_CCITTFAX4, PHOTOMETRIC_MINISWHITE}}) {
            run(file + " --thresh 1 --bits 8");
            const Image bytes = readImage(m_saved).image;
            run(file + " --thresh 1 --bits 1");
            VERIFY_SAME_PIXELS(readImage(m_saved).image, bytes);
            TIFFSetWarningHandler(nullptr);
            const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(qPrintable(m_saved), "r"), TIFFClose);
            for (const auto& [tag, expected] :
                 {std::pair{TIFFTAG_COMPRESSION, compression}, {TIFFTAG_PHOTOMETRIC, photometric}}) {
                std::uint16_t value = 0;
                TIFFGetField(tiff.get(), tag, &value);
                QCOMPARE(value, expected);
            }
        }
    }

    void aStacksStepsKeepTheirUnits() {
        run("ij-zunit.tif --page all");
        QVERIFY((readImage(m_saved).metadata.steps == StackSteps{Quantity{300, "nm"}, Quantity{5, "min"}}));
        run("ome-ms.ome.tif --page all");
        QVERIFY((readImage(m_saved).metadata.steps.frames == Quantity{50, "ms"}));
    }

    void aPixelSizeKeepsItsUnit() {
        run("ome-m.ome.tif");
        const PixelSize tiny = readImage(m_saved).metadata.pixelSize.value();
        QVERIFY(std::abs(Quantity(tiny.width, tiny.unit).in("m").value() / 1e-10 - 1) < 1e-6);
        const Finished kymograph = run("ij-yunit.tif");
        QVERIFY(kymograph.at("image.pixel_size").isUndefined());
        VERIFY_CONTAINS(notices(kymograph), "0.5 µm by 2 ms");
        run("ij-angstrom.tif");
        QCOMPARE(objects(14), "Å²");
        VERIFY_CONTAINS(QString::fromLatin1(contentOf(m_saved)), "unit=\\u00C5\n");
    }

    void imageJsOwnRulesHold() {
        QVERIFY((finiteRange(readImage(hard("ij-zeroclip.tif")).image) == Range{0, 100}));
        QCOMPARE(notices(run("rgb48.tif")), "");
    }

    void anOmeFileIsTheImageThatNamesIt() {
        const QString renamed = m_scratch.write("renamed.ome.tif", contentOf(hard("pos1.ome.tif")));
        for (const QString& file : {hard("pos1.ome.tif"), renamed}) {
            QCOMPARE(notices(run(file + " --channel DAPI --thresh 50")), "");
            QCOMPARE(objects(10) + ' ' + calibratedAreas(), "100 6.25 µm²");
        }
    }

    void aSlideIsOnePageWithItsPixelSize() {
        const Decoded slide = readImage(hard("slide.svs"));
        QCOMPARE(slide.pages, 1);
        QVERIFY((slide.metadata.pixelSize == PixelSize{0.5, 0.5, "µm"}));
    }

    void ordinaryFilesOpen() {
        QCOMPARE_LT(numericDifference(readImage(hard("j2k.tif")).image, readImage(hard("slide.svs")).image, 12).pixels,
                    256U);
        QCOMPARE(readImage(hard("header56.bmp")).image.pixel(0, 5), (std::vector<double>{0xc1, 0x81, 0x5e}));
        const Image clear = readImage(hard("alpha1.jp2")).image;
        const QList<double> alpha = samplesOf(selectChannel(clear, Channel::Alpha));
        QVERIFY(alpha.count(255) > 0 && alpha.count(0) + alpha.count(255) == 131 * 101);
        VERIFY_CONTAINS(notices(run("fax-refused.tif")), "bad lines");
    }

    void limitedRangeGreyIsExpanded() {
        const Image ramp = makeImage(64, 16, Depth::U8, [](int x, int) { return x == 63 ? 255 : 4 * x; });
        QCOMPARE(
            numericDifference(selectChannel(readImage(hard("limited-grey.avif")).image, Channel::Grey), ramp, 1).pixels,
            0U);
    }

    void whatDoesNotOpenIsNamedWithAWayOut() {
        for (const auto& [start, name] : QList<std::pair<QByteArray, QString>>{{"ZISRAWFILE", "CZI"},
                                                                               {"\xda\xce\xbe\x0a", "ND2"},
                                                                               {QByteArray("p\0\0\0", 4), "LIF"},
                                                                               {"\t\nics_version\t2.0", "ICS"}}) {
            const QString error = errorOf([&] { decodeBytes(start + QByteArray(200, 0)); });
            VERIFY_CONTAINS(error, name);
            VERIFY_CONTAINS(error, "bfconvert");
        }
        VERIFY_CONTAINS(errorOf([] { decodeBytes("%PDF-1.7"); }), "pdftoppm");
        VERIFY_CONTAINS(errorOf([] { readImage(hard("lossless.jpg")); }), "lossless JPEG. Convert it");
    }

    void aCutStackGivesItsWholePages() {
        for (const auto& [file, channel] :
             {std::pair{"work/hyperstack.tif", "2"}, {"work/book.tif", ""}, {"hard/ij-zunit.tif", ""}}) {
            const QByteArray bytes = contentOf(dataPath(file));
            for (const qsizetype length : {bytes.size() - 40, bytes.size() * 3 / 4, bytes.size() / 2}) {
                const QString cut = m_scratch.write("cut.tif", bytes.left(length));
                const Decoded first = readImage(cut, 1, channel);
                VERIFY_CONTAINS(qs(join(first.notices, " ")), "cut short");
                for (int page = 1; page <= first.pages; ++page)
                    VERIFY_SAME_PIXELS(readImage(cut, page, channel).image,
                                       readImage(dataPath(file), page, channel).image);
            }
        }
        // ImageJ puts the directories last, so every page is still there.
        QCOMPARE(decodeBytes(contentOf(hard("ij-zunit.tif")).chopped(300)).pages, 6);
    }

    void anEvenSizeGetsANotice() {
        VERIFY_CONTAINS(notices(run("square.tif --after close:4")), "even size 4");
        VERIFY_CONTAINS(notices(run("plateau.tif --before tophat:50 --thresh 50")), "Use 49 or 51");
        QCOMPARE(notices(run("square.tif --after close:5")), "");
    }

    void aRecipesChannelCanBeANumber() {
        const QString photo = dataPath("forms/photo.jpg");
        const Finished third = run(photo + " --recipe @/channel3.json");
        QCOMPARE(third.at("channel"), "3");
        QCOMPARE(third.at("thresh"), run(photo + " --thresh otsu --channel blue").at("thresh"));
        for (const auto& [member, error] :
             {std::pair{R"("chanel":"red")", "no key chanel"}, {R"("channel":[3])", "\"channel\" is neither"}}) {
            const QString recipe = m_scratch.write("r.json", QByteArray(R"({"format":1,"steps":[],)") + member + '}');
            VERIFY_CONTAINS(run(photo + " --recipe " + recipe).err, error);
        }
    }
};

REGISTER_SUITE(HardFilesTest);

} // namespace umatscope::test

#include "HardFilesTest.moc"
