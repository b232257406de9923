#include "engine/files/ImageWriter.h"
#include "engine/image/Channel.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

#include <QCryptographicHash>
#include <QDir>
#include <QtEndian>

namespace umatscope::test {

class FormsTest : public QObject {
    Q_OBJECT

    static QString sha256(const Image& image) {
        QCryptographicHash hash(QCryptographicHash::Sha256);
        for (int y = 0; y < image.height(); ++y)
            hash.addData(QByteArrayView(image.rowData(y), static_cast<qsizetype>(image.shape().rowBytes())));
        return hash.result().toHex();
    }

    /// A BMP one row high. `extra` is its palette or its masks.
    static QByteArray bmp(int width, int bits, int compression, const QByteArray& extra, const QByteArray& pixels) {
        QByteArray bytes = "BM";
        const int start = 54 + static_cast<int>(extra.size());
        const int colours = bits <= 8 ? static_cast<int>(extra.size() / 4) : 0;
        for (const int field : {start + static_cast<int>(pixels.size()), 0, start, 40, width, 1, 1 | bits << 16,
                                compression, 0, 0, 0, colours, 0}) {
            const qint32_le stored(field);
            bytes.append(reinterpret_cast<const char*>(&stored), 4);
        }
        return bytes + extra + pixels;
    }

private slots:
    void givesTheExpectedResult_data() {
        QTest::addColumn<QStringList>("row");
        for (const QStringList& row : tableRows("forms/expected.tsv"))
            QTest::newRow(qPrintable(row[0])) << row;
    }

    void givesTheExpectedResult() {
        QFETCH(QStringList, row);
        const QString path = dataPath("forms/" + row[0]);
        if (row[1] == "refused") {
            const QString error = errorOf([&] { readImage(path); });
            VERIFY_CONTAINS(error, row[0] + ": ");
            VERIFY_CONTAINS(error.section(row[0], 1), row[7]);
            return;
        }
        const Decoded decoded = readImage(path);
        const Image image = selectChannel(decoded.image, Channel::All);
        QCOMPARE((QStringList{QString::number(image.width()), QString::number(image.height()),
                              QString::number(image.channels()), qs(name(image.depth())), sha256(image)}),
                 row.mid(2, 5));
        QVERIFY(decoded.notices.empty());
    }

    void aCutFileIsRefusedOrWhole_data() { givesTheExpectedResult_data(); }

    void aCutFileIsRefusedOrWhole() {
        QFETCH(QStringList, row);
        const QByteArray bytes = contentOf(dataPath("forms/" + row[0]));
        for (qsizetype length = bytes.size() - 1; length >= 0;
             length -= length > bytes.size() - 40 || length < 200 ? 1 : 37) {
            Decoded decoded;
            errorOf([&] { decoded = decodeBytes(bytes.left(length)); });
            const bool isDoubted = row[0].startsWith("ascii") && !decoded.notices.empty();
            QVERIFY2(decoded.image.empty() || isDoubted || sha256(selectChannel(decoded.image, Channel::All)) == row[6],
                     qPrintable(QString::number(length)));
        }
    }

    void readsHandMadeFiles_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QList<double>>("samples");
        const auto add = [](const char* title, const QByteArray& bytes, const QList<double>& samples) {
            QTest::newRow(title) << bytes << samples;
        };
        const auto hex = QByteArray::fromHex;
        add("plain PBM without spaces", "P1 # note\n3 1\n010", {255, 0, 255});
        add("raw PBM", "P4 3 2\n\xa0\x40", {0, 255, 0, 255, 0, 255});
        add("plain PGM without a last line end", "P2 2 1 255 7 120", {7, 120});
        add("plain PPM", "P3\n1 1\n#a\r1000\n1 20\t1000\n", {1, 20, 1000});
        add("raw PGM with a Windows header", "P5\r\n2 1\r\n255\r\nAB", {65, 66});
        add("raw PGM that starts with a line feed", "P5 2 1 255\r\nB", {10, 66});
        add("BMP of 5-6-5 bits", bmp(2, 16, 3, hex("00f80000e00700001f000000"), hex("ffff1f00")),
            {255, 255, 255, 0, 0, 255});
        add("BMP of 24 bits", bmp(1, 24, 0, {}, hex("01020300")), {3, 2, 1});
        add("BMP of 1 bit", bmp(3, 1, 0, hex("ffffff0000000000"), hex("a0000000")), {0, 255, 0});
        add("BMP in runs", bmp(3, 8, 1, hex("0707070009090900"), hex("020101000001")), {9, 9, 7});
    }

    void readsHandMadeFiles() {
        QFETCH(QByteArray, bytes);
        QFETCH(QList<double>, samples);
        QCOMPARE(samplesOf(decodeBytes(bytes).image), samples);
    }

    void namesWhatIsWrong() {
        const auto errorFor = [](const QByteArray& bytes) { return errorOf([&] { decodeBytes(bytes); }); };
        VERIFY_CONTAINS(errorFor("P2 1 1 255 256\n"), "256 exceeds");
        VERIFY_CONTAINS(errorFor("P2 1 1 255 1.5\n"), "whole number");
        VERIFY_CONTAINS(errorFor("P2 2 1 255 12"), "cut short");
        VERIFY_CONTAINS(qs(decodeBytes("P2 1 1 255 12").notices.at(0)), "may have lost digits");
        VERIFY_CONTAINS(errorFor("P5 0 4 255 "), "no pixels");
        VERIFY_CONTAINS(errorFor("BMW is a text that starts like a bitmap"), "not an image");
        VERIFY_CONTAINS(errorFor(bmp(3, 8, 1, QByteArray(8, 0), QByteArray::fromHex("0201"))), "cut short");
        VERIFY_CONTAINS(errorFor(bmp(1, 32, 3, QByteArray::fromHex("0000f03f00fc0f00ff030000"), "abcd")),
                        "more than 8 bits");
        QByteArray png = contentOf(dataPath("forms/grey8.png"));
        png[700] = static_cast<char>(png[700] ^ 1);
        VERIFY_CONTAINS(errorFor(png), "damaged");
        VERIFY_CONTAINS(errorFor(contentOf(dataPath("forms/cut-photo.jpg")) + "\xff\xd9"), "damaged");
    }

    void keepsAlphaAndPages() {
        QCOMPARE(readImage(dataPath("forms/rgba8.png")).image.channels(), 4);
        VERIFY_SAME_PIXELS(readImage(dataPath("forms/rgba8.png")).image, readImage(dataPath("forms/rgba8.tif")).image);
        const QString stack = dataPath("forms/five-pages.tif");
        QCOMPARE(readImage(stack).pages, 5);
        QCOMPARE(readImage(stack, 4).image.at(20, 20), std::floor(readImage(stack).image.at(20, 20) / 8));
        VERIFY_CONTAINS(errorOf([&] { readImage(stack, 6); }), "no page 6: the file has 5 pages");
    }

    void refusesWhatTheMemoryCannotHold() {
        const Scratch scratch;
#ifdef UMATSCOPE_SANITIZED
        const Finished run = runUmatscope({"run", scratch.write("huge.ppm", "P6 65536 65536 65535\n")});
#else
        const Finished run =
            runUmatscopeAfter("ulimit -v 2000000", {"run", scratch.write("huge.pgm", "P5 40000 40000 255\n")});
#endif
        VERIFY_CONTAINS(run.err, "past the limit of the free memory");
        QCOMPARE(run.status, 1);
    }

    void savesAtFullDepth() {
        const Scratch scratch;
        for (const Depth depth : allDepths) {
            for (const int channels : {1, 3}) {
                const Image image = randomImage({40, 30, channels, depth}).view({3, 2, 33, 21});
                for (const QString& file : QStringList{"a.TIF", "a.png", channels == 1 ? "a.pgm" : "a.ppm"}) {
                    if (file == "a.TIF" || extensionFor(depth) == "png")
                        VERIFY_SAME_PIXELS(readImage(scratch.save(file, image)).image, image);
                    else
                        VERIFY_CONTAINS(errorOf([&] { scratch.save(file, image); }), "samples. Use TIFF");
                }
            }
        }
        VERIFY_CONTAINS(errorOf([&] { scratch.save("a.pgm", randomImage({2, 2, 3})); }), "Use .ppm");
        QCOMPARE(readImage(scratch.path("a.png")).image.depth(), Depth::U16);
        QCOMPARE(QDir(scratch.path()).entryList(QDir::Files).size(), 4);
    }
};

REGISTER_SUITE(FormsTest);

} // namespace umatscope::test

#include "FormsTest.moc"
