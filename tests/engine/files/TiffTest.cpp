#include "gui/core/Format.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"
#include "tests/support/TiffMaker.h"

#include <QDataStream>
#include <QFloat16>
#include <tiffio.h>

namespace umatscope::test {

class TiffTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;
    const QString m_path = m_scratch.path("test.tif");

    Decoded roundTrip(const TiffPage& page, const char* mode = "w") const {
        writeTestTiff(m_path, {page}, mode);
        return readImage(m_path);
    }

    /// Grey pages of 4 x 2 bytes behind one directory, whose further tags each have a type, a count and a value. The
    /// first `extra` bytes lie at offset 8, and each page holds its number.
    static QByteArray tiffWithTags(int pages, QMap<quint16, std::array<quint32, 3>> tags, QByteArray extra) {
        extra.resize(248, 0);
        for (int page = 1; page <= pages; ++page)
            extra += QByteArray(8, static_cast<char>(page));
        for (const auto& [tag, value] :
             {std::pair<quint16, quint32>{256, 4}, {257, 2}, {258, 8}, {262, 1}, {273, 256}, {279, 8}})
            tags.insert(tag, tags.value(tag, {TIFF_LONG, 1, value}));
        QByteArray bytes;
        QDataStream out(&bytes, QIODevice::WriteOnly);
        out.setByteOrder(QDataStream::LittleEndian);
        out << quint32{0x2a4949} << static_cast<quint32>(8 + extra.size());
        out.writeRawData(extra.data(), static_cast<int>(extra.size()));
        out << static_cast<quint16>(tags.size());
        for (const auto& [tag, entry] : tags.asKeyValueRange())
            out << tag << static_cast<quint16>(entry[0]) << entry[1] << entry[2];
        out << quint32{0};
        return bytes;
    }

    /// The number that a sample stands for, spread over all that its format can hold.
    static double numberAt(const TiffPage& page, int x, int y, int sample) {
        const std::uint64_t noise = (x * 7919ULL + y * 104729ULL + sample * 1299709ULL) * 0x9e3779b97f4a7c15ULL;
        if (page.sampleFormat == SAMPLEFORMAT_IEEEFP)
            return static_cast<double>(noise >> 54) / 8 - 64;
        return static_cast<double>(noise >> (64 - page.bits)) -
               (page.sampleFormat == SAMPLEFORMAT_INT ? std::exp2(page.bits - 1) : 0);
    }

    static std::uint64_t bitsOf(const TiffPage& page, double number) {
        if (page.sampleFormat != SAMPLEFORMAT_IEEEFP)
            return static_cast<std::int64_t>(number);
        if (page.bits == 16)
            return std::bit_cast<std::uint16_t>(qfloat16(static_cast<float>(number)));
        return page.bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                               : std::bit_cast<std::uint64_t>(number);
    }

    static double expectedAt(const TiffPage& page, int x, int y, int sample) {
        const double highest = std::exp2(page.bits) - 1;
        double number = numberAt(page, x, y, sample);
        if (page.photometric == PHOTOMETRIC_MINISWHITE && sample == 0)
            number = (page.sampleFormat == SAMPLEFORMAT_UINT  ? highest
                      : page.sampleFormat == SAMPLEFORMAT_INT ? -1
                                                              : 0) -
                     number;
        return page.sampleFormat == SAMPLEFORMAT_UINT && page.bits < 8 ? std::round(number * 255 / highest) : number;
    }

    /// Undoes each orientation with OpenCV's own turns and flips.
    static cv::Mat oriented(cv::Mat mat, int orientation) {
        if (orientation == 5 || orientation == 7)
            cv::transpose(mat.clone(), mat);
        if (orientation == 2 || orientation == 4)
            cv::flip(mat.clone(), mat, orientation == 2 ? 1 : 0);
        if (orientation == 3 || orientation >= 6)
            cv::rotate(mat.clone(), mat,
                       orientation == 6   ? cv::ROTATE_90_CLOCKWISE
                       : orientation == 8 ? cv::ROTATE_90_COUNTERCLOCKWISE
                                          : cv::ROTATE_180);
        return mat;
    }

    static TiffPage randomLayout(Dice& dice, int format, int bits) {
        TiffPage page{.width = dice.between(1, 40),
                      .height = dice.between(1, 40),
                      .bits = bits,
                      .sampleFormat = format,
                      .photometric = dice.between(0, 2),
                      .orientation = dice.between(1, 8),
                      .tiled = dice.between(0, 1) == 1,
                      .planar = dice.between(0, 1) == 1};
        page.compression = std::array{COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE,
                                      COMPRESSION_PACKBITS, COMPRESSION_ZSTD}
                               .at(dice.between(0, 4));
        if (page.compression == COMPRESSION_LZW && bits >= 8 && std::has_single_bit(static_cast<unsigned>(bits)))
            page.predictor = PREDICTOR_HORIZONTAL;
        for (int extras = dice.between(0, 3); extras > 0; --extras)
            page.extraSamples << dice.between(0, 2);
        page.samples = (page.photometric == PHOTOMETRIC_RGB ? 3 : 1) + static_cast<int>(page.extraSamples.size());
        page.stored = [page](int x, int y, int sample) { return bitsOf(page, numberAt(page, x, y, sample)); };
        return page;
    }

private slots:
    void everyLayoutGivesTheStoredSamples_data() {
        QTest::addColumn<int>("format");
        QTest::addColumn<int>("bits");
        QTest::addColumn<QString>("depth");
        const auto add = [](int format, const QList<int>& sizes, const char* depth) {
            for (const int bits : sizes)
                QTest::addRow("format %d, %d bits", format, bits) << format << bits << depth;
        };
        add(SAMPLEFORMAT_UINT, {1, 2, 4, 6, 8}, "u8");
        add(SAMPLEFORMAT_UINT, {10, 12, 14, 16}, "u16");
        add(SAMPLEFORMAT_UINT, {24, 32}, "f64");
        add(SAMPLEFORMAT_INT, {8}, "s8");
        add(SAMPLEFORMAT_INT, {12, 16}, "s16");
        add(SAMPLEFORMAT_INT, {24, 32}, "s32");
        add(SAMPLEFORMAT_IEEEFP, {16, 32}, "f32");
        add(SAMPLEFORMAT_IEEEFP, {64}, "f64");
    }

    void everyLayoutGivesTheStoredSamples() {
        QFETCH(int, format);
        QFETCH(int, bits);
        QFETCH(QString, depth);
        Dice dice(format * 100 + bits);
        for (int round = 0; round < 120; ++round) {
            const TiffPage page = randomLayout(dice, format, bits);
            QList<int> kept = page.photometric == PHOTOMETRIC_RGB ? QList{0, 1, 2} : QList{0};
            const auto alpha =
                std::ranges::find_if(page.extraSamples, [](int kind) { return kind != EXTRASAMPLE_UNSPECIFIED; });
            if (alpha != page.extraSamples.end())
                kept << static_cast<int>(kept.size() + (alpha - page.extraSamples.begin()));
            const auto channels = static_cast<int>(kept.size());
            const Image stored = makeImage(page.width * channels, page.height, Depth::F64, [&](int i, int y) {
                return expectedAt(page, i / channels, y, kept[i % channels]);
            });
            const Image expected = fromMat(oriented(toMat(stored).reshape(channels), page.orientation));

            const Decoded decoded = roundTrip(page, std::array{"wl", "wb", "w8", "wb8"}.at(round % 4));
            QCOMPARE(qs(name(decoded.image.depth())), depth);
            QCOMPARE(decoded.image.width(), expected.width());
            QCOMPARE(samplesOf(decoded.image), samplesOf(expected));
            QCOMPARE(std::ranges::any_of(decoded.notices,
                                         [](const auto& text) { return qs(text).contains("only the first"); }),
                     page.samples > channels);
        }
    }

    void pagesMayDifferAndThumbnailsAreNoPages() {
        const auto flat = [](int value) { return [value](int, int, int) { return value; }; };
        writeTestTiff(
            m_path,
            {{.stored = flat(1)},
             {.width = 4, .subfileType = FILETYPE_REDUCEDIMAGE, .stored = flat(2)},
             {.width = 9, .height = 5, .samples = 3, .bits = 16, .photometric = PHOTOMETRIC_RGB, .stored = flat(300)}});
        const Decoded second = readImage(m_path, 2);
        QCOMPARE(second.pages, 2);
        QCOMPARE(second.image.shape(), (Shape{9, 5, 3, Depth::U16}));
        QCOMPARE(second.image.at(8, 4, 2), 300);
    }

    void palettesGiveTheirColours() {
        TiffPage page{
            .width = 2, .height = 1, .bits = 1, .photometric = PHOTOMETRIC_PALETTE, .stored = [](int x, int, int) {
                return x;
            }};
        const auto through = [&](const QList<std::uint16_t>& palette) {
            page.palette = palette;
            return samplesOf(roundTrip(page).image);
        };
        QCOMPARE(through({257, 514, 0, 0, 65535, 0}), (QList<double>{1, 0, 255, 2, 0, 0}));
        QCOMPARE(through({512, 256, 512, 256, 512, 256}), (QList<double>{2, 1}));
        QCOMPARE(through({1000, 1, 1000, 1, 1000, 1}), (QList<double>{1000, 1}));

        // libtiff writes the palette last, and reads such a file as grey if it is gone.
        page.bits = 8;
        through(QList<std::uint16_t>(768, 257));
        VERIFY_CONTAINS(errorOf([&] { decodeBytes(contentOf(m_path).chopped(100)); }), "cut short");
    }

    void jpegInYCbCrComesOutAsRgb() {
        for (int orientation = 1; orientation <= 8; ++orientation) {
            const auto ramp = [](int x, int y, int sample) {
                return sample == 0 ? 40 + 4 * x : sample == 1 ? 30 + 6 * y : 90;
            };
            const Image image = roundTrip({.samples = 3,
                                           .photometric = PHOTOMETRIC_YCBCR,
                                           .compression = COMPRESSION_JPEG,
                                           .orientation = orientation,
                                           .tiled = orientation % 3 != 0,
                                           .stored = ramp})
                                    .image;
            const Image stored = makeImage(37 * 3, 21, Depth::U8, [&](int i, int y) { return ramp(i / 3, y, i % 3); });
            QCOMPARE_LT(cv::norm(toMat(image), oriented(toMat(stored).reshape(3), orientation), cv::NORM_INF), 12);
        }
    }

    void planesBehindOneDirectoryArePages() {
        const QByteArray series = R"({"shape": [5, 2, 4], "truncated": true})";
        for (const QByteArray& bytes : {tiffWithTags(5, {{33629, {TIFF_RATIONAL, 5, 8}}}, {}),
                                        tiffWithTags(5, {{270, {TIFF_ASCII, 40, 8}}}, series)}) {
            QCOMPARE(decodeBytes(bytes).pages, 5);
            QCOMPARE(samplesOf(decodeBytes(bytes, 4).image), QList<double>(8, 4));
        }
        const Decoded cut = decodeBytes(tiffWithTags(3, {{33629, {TIFF_RATIONAL, 5, 8}}}, {}));
        VERIFY_CONTAINS(qs(cut.notices.at(0)), "Only 3 of the stack's 5 planes");
    }

    void anLsmThatIsNoValidTiffIsRefusedByName() {
        // The two depths would fit into their entry, which holds an offset in their place.
        const QByteArray lsm =
            tiffWithTags(2, {{258, {TIFF_SHORT, 2, 8}}, {277, {TIFF_SHORT, 1, 2}}, {34412, {TIFF_BYTE, 64, 16}}},
                         QByteArray("\10\0\10\0", 4));
        VERIFY_CONTAINS(errorOf([&] { decodeBytes(lsm); }), "Zeiss LSM");
        VERIFY_CONTAINS(errorOf([&] { decodeBytes(lsm); }), "bfconvert");
    }

    void refusesWhatItCannotHoldExactly() {
        const auto errorFor = [&](TiffPage page) {
            page.stored = [](int, int, int) { return 0; };
            return errorOf([&] { roundTrip(page); });
        };
        VERIFY_CONTAINS(errorFor({.bits = 64}), "unsupported form: 64-bit integer");
        VERIFY_CONTAINS(errorFor({.bits = 64, .sampleFormat = SAMPLEFORMAT_COMPLEXIEEEFP}), "complex");
        VERIFY_CONTAINS(errorFor({.samples = 4, .bits = 16, .photometric = PHOTOMETRIC_SEPARATED}), "CMYK");
        VERIFY_CONTAINS(errorFor({.samples = 3, .photometric = PHOTOMETRIC_CIELAB}), "photometric 8");
    }
};

REGISTER_SUITE(TiffTest);

} // namespace umatscope::test

#include "TiffTest.moc"
