#include "engine/check/Dice.h"
#include "engine/files/ImageWriter.h"
#include "engine/files/tiff/ImageJ.h"
#include "engine/files/tiff/Ome.h"
#include "engine/files/tiff/TiffMetadata.h"
#include "engine/image/Channel.h"
#include "gui/core/Format.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/TiffMaker.h"
#include <QImage>
#include <QTest>
#include <QtEndian>

namespace umatscope::test {

class MetadataTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    static TiffPage pageOf(int value, const QByteArray& description = {}) {
        return {.stored = [value](int, int, int sample) { return value + sample; },
                .tags =
                    [description](TIFF* tiff) {
                        if (!description.isEmpty())
                            TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description.constData());
                    }};
    }

    /// Each page holds its index.
    QString stack(int pages, const QByteArray& description) {
        QList<TiffPage> all;
        for (int page = 0; page < pages; ++page)
            all << pageOf(page, page == 0 ? description : "");
        return file(all);
    }

    QString file(const QList<TiffPage>& pages) {
        writeTestTiff(m_scratch.path("a.tif"), pages);
        return m_scratch.path("a.tif");
    }

    static QByteArray ome(const QByteArray& order, const QByteArray& inside = "") {
        return "<OME><Image><Pixels DimensionOrder='" + order +
               "' SizeC='2' SizeZ='3' SizeT='4' PhysicalSizeX='250' PhysicalSizeXUnit='nm' "
               "PhysicalSizeY='0.5'><Channel Name='a &amp; &lt;b&gt;'/><Channel Name='GFP'/>" +
               inside + "</Pixels></Image></OME>";
    }

private slots:
    void imageJGivesItsValues_data() {
        QTest::addColumn<QString>("depth");
        QTest::addColumn<double>("lowest");
        QTest::addColumn<double>("highest");
        QTest::newRow("imagej-blue8.tif") << "u8" << 9.0 << 205.0;
        QTest::newRow("imagej-inverted16.tif") << "u16" << 154.0 << 3295.0;
        QTest::newRow("imagej-signed16.tif") << "s16" << -1346.0 << 1795.0;
    }

    void imageJGivesItsValues() {
        const Image image = readImage(dataPath(QString("work/") + QTest::currentDataTag())).image;
        QCOMPARE(image.channels(), 1);
        QTEST(qs(name(image.depth())), "depth");
        QTEST(finiteRange(image).lowest, "lowest");
        QTEST(finiteRange(image).highest, "highest");
    }

    void imageJCalibratesValues() {
        QCOMPARE(readImage(file({pageOf(3, "ImageJ=1\ncf=1\nc0=0.5\nc1=2\nc2=10\n")})).image.at(0, 0), 96.5);
        const Decoded curved = readImage(file({pageOf(3, "ImageJ=1\ncf=7\nc0=1\n")}));
        QCOMPARE(curved.image.at(0, 0), 3);
        VERIFY_CONTAINS(qs(curved.notices.at(0)), "calibration");
    }

    void imageJStacksWithOneDirectoryOpenWhole() {
        // The pixels of the further pages follow the first one's, which therefore end the file.
        const auto entry = [](quint16 tag, quint16 type, quint32 count, quint32 value) {
            const std::array<quint32, 3> words{tag | static_cast<quint32>(type) << 16U, count, value};
            return QByteArray(reinterpret_cast<const char*>(words.data()), sizeof words);
        };
        const QByteArray start = QByteArray("II*\0\x08\0\0\0\x07\0", 10) + entry(256, 4, 1, 2) + entry(257, 4, 1, 1) +
                                 entry(258, 3, 1, 8) + entry(262, 3, 1, 1) + entry(270, 2, 19, 98) +
                                 entry(273, 4, 1, 117) + entry(279, 4, 1, 2) + QByteArray(4, 0) +
                                 QByteArray("ImageJ=1\nimages=3\n", 19);
        QCOMPARE(decodeBytes(start + "abcdef").pages, 3);
        QCOMPARE(samplesOf(decodeBytes(start + "abcdef", 3).image), (QList<double>{'e', 'f'}));
        VERIFY_CONTAINS(qs(decodeBytes(start + "abc").notices.at(0)), "3 images");
    }

    void omeHasAnyOrderOfAxes() {
        for (const QByteArray order : {"XYZCT", "XYZTC", "XYCTZ", "XYCZT", "XYTCZ", "XYTZC"}) {
            const QString path = stack(24, ome(order));
            for (int plane = 0; plane < 12; ++plane) {
                const QMap<char, std::pair<int, int>> places{
                    {'C', {1, 2}}, {'Z', {plane % 3, 3}}, {'T', {plane / 3, 4}}};
                const auto [first, second, third] = std::array{places[order[2]], places[order[3]], places[order[4]]};
                QCOMPARE(readImage(path, plane + 1, "gfp").image.at(0, 0),
                         first.first + first.second * (second.first + second.second * third.first));
            }
            QCOMPARE(readImage(path).pages, 24);
        }
        const Decoded decoded = readImage(m_scratch.path("a.tif"), 1, "a & <b>");
        QVERIFY((decoded.axes == StackAxes{1, 3, 4}));
        QCOMPARE(decoded.metadata.pixelSize.value().height, 500.0);
        VERIFY_CONTAINS(errorOf([&] { readImage(m_scratch.path("a.tif"), 1, "3"); }), "2 channels (a & <b>, GFP)");

        const QString swapped = stack(
            24, ome("XYZTC", "<TiffData IFD='12' PlaneCount='12'/><TiffData FirstC='1' IFD='0' PlaneCount='12'/>"));
        QCOMPARE(readImage(swapped, 2, "GFP").image.at(0, 0), 1);
    }

    void whatIsNotUnderstoodIsANotice() {
        for (const QByteArray& description :
             {ome("XYZZT"), ome("XYZCT").chopped(9), ome("XYZCT", "<TiffData IFD='99'/>"),
              ome("XYZCT").replace("'4'", "'2000000000'"), QByteArray("ImageJ=1\nchannels=5\nslices=7")}) {
            const Decoded decoded = readImage(stack(24, description), 24);
            QCOMPARE(decoded.image.at(0, 0), 23);
            QCOMPARE(decoded.notices.size(), 1);
        }
    }

    void everyBandCanBeReached() {
        QVERIFY((finiteRange(readImage(dataPath("work/four-bands.tif"), 1, "4").image) == Range{154, 3295}));
        for (const bool planar : {false, true}) {
            TiffPage page = pageOf(1000);
            page.samples = 7;
            page.bits = 16;
            page.planar = planar;
            page.tiled = !planar;
            page.extraSamples = QList<std::uint16_t>(6, 0);
            for (int band = 1; band <= 7; ++band)
                QCOMPARE(readImage(file({page}), 1, std::to_string(band)).image.at(36, 20), 999 + band);
        }
        QCOMPARE(bandNames("<GDALMetadata><Item sample='1' role='description'>NIR</Item></GDALMetadata>", 2).at(1),
                 "NIR");
    }

    void resolutionFollowsItsUnitAndTheOrientation() {
        TiffPage page = pageOf(1);
        page.orientation = 6;
        page.tags = [](TIFF* tiff) {
            TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 100.0);
            TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 50.0);
            TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
        };
        const Decoded decoded = readImage(file({page}));
        QVERIFY(writeImage({decoded.image, decoded.metadata}, toPath(m_scratch.path("a.png"))).empty());
        QVERIFY((readImage(m_scratch.path("a.png")).metadata.resolution == Resolution{127, 254}));
        VERIFY_CONTAINS(qs(writeImage({decoded.image, decoded.metadata}, toPath(m_scratch.path("a.pgm"))).at(0)),
                        "PGM cannot hold the resolution");
    }

    void aFaxWithoutPhotometricIsWhite() {
        TiffPage page{.bits = 1,
                      .photometric = 0,
                      .compression = 4,
                      .stored = [](int x, int, int) { return x == 0 ? 1 : 0; },
                      .tags = [](TIFF* tiff) { TIFFUnsetField(tiff, TIFFTAG_PHOTOMETRIC); }};
        QCOMPARE(samplesOf(readImage(file({page})).image.view({0, 0, 2, 1})), (QList<double>{0, 255}));
    }

    void aShortOs2PaletteKeepsItsColours() {
        const QByteArray bmp = QByteArray::fromHex(
            "424d 24000000 00000000 20000000  0c000000 0200 0100 0100 0800  010203 040506  01000000");
        QCOMPARE(samplesOf(decodeBytes(bmp).image), (QList<double>{6, 5, 4, 3, 2, 1}));
    }

    void doubtfulFilesOpenWithANotice() {
        for (const auto& [path, notice] : {std::pair{"work/cmyk.jpg", "CMYK"},
                                           {"work/no-end-marker.jpg", "end marker"},
                                           {"work/fax-bad-line.tif", "bad lines"}})
            VERIFY_CONTAINS(qs(readImage(dataPath(path)).notices.at(0)), notice);
        const QByteArray gif = contentOf(dataPath("forms/palette.gif"));
        VERIFY_SAME_PIXELS(decodeBytes(gif.chopped(1)).image, decodeBytes(gif).image);

        const TiffPage inks{
            .samples = 4, .photometric = 5, .stored = [](int, int, int sample) { return sample == 0 ? 255 : 0; }};
        QCOMPARE(samplesOf(readImage(file({inks})).image.view({0, 0, 1, 1})), (QList<double>{0, 255, 255}));
    }

    void furtherFormatsOpenAndAreRefusedWhenCut() {
        for (const auto& [path, original, allowed] : {std::tuple{"rgb8.jp2", "rgb8.png", 0},
                                                      {"grey16.j2k", "grey16.png", 0},
                                                      {"rgb8.avif", "rgb8.png", 0},
                                                      {"grey8.heic", "grey8.png", 2}}) {
            const QByteArray bytes = contentOf(dataPath(QString("work/") + path));
            const Image expected = readImage(dataPath(QString("forms/") + original)).image;
            const Image found = decodeBytes(bytes).image;
            QVERIFY2(numericDifference(expected.channels() == 1 ? selectChannel(found, Channel::Grey) : found, expected,
                                       allowed)
                             .pixels == 0,
                     path);
            for (qsizetype length = 20; length < bytes.size() - 2; length += 37)
                VERIFY_CONTAINS(errorOf([&] { decodeBytes(bytes.left(length)); }), "cannot open");
        }
        VERIFY_CONTAINS(errorOf([] {
                            decodeBytes(QByteArray("\0\0\0\x10"
                                                   "ftypisom\0\0\0\0",
                                                   16));
                        }),
                        "it is no video");
    }

    void largeImagesSurviveAllCores() {
        const Image noise = randomImage({1501, 1203, 3, Depth::U16});
        const Image mask =
            makeImage(2001, 2001, Depth::U8, [](int x, int y) { return (x * y / 97) % 3 == 0 ? 255 : 0; });
        for (const char* path : {"b.png", "b.tif"}) {
            VERIFY_SAME_PIXELS(readImage(m_scratch.save(path, noise)).image, noise);
            VERIFY_SAME_PIXELS(readImage(m_scratch.save(path, mask)).image, mask);
        }
        // Qt's reader verifies the zlib checksum, which ours leaves to the chunks'.
        QCOMPARE(QImage(m_scratch.path("b.png")).size(), QSize(2001, 2001));
        for (const char* path : {"c.png", "c.tif", "c.pbm"}) {
            writeImage({mask, {}, true}, toPath(m_scratch.path(path)));
            VERIFY_SAME_PIXELS(readImage(m_scratch.path(path)).image, mask);
        }
    }
};

REGISTER_SUITE(MetadataTest);

} // namespace umatscope::test

#include "MetadataTest.moc"
