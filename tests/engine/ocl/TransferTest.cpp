#include "engine/base/FileReader.h"
#include "engine/ocl/MatPool.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

class TransferTest : public QObject {
    Q_OBJECT

private slots:
    /// A GPU's pass through several bands of pinned memory, and a CPU's are mapped.
    void largeImagesAndTheirViewsArriveWhole() {
        for (const DeviceKind kind : {DeviceKind::Gpu, DeviceKind::Cpu}) {
            Recorder recorder;
            const Device device(openClDevice(), recorder, kind);
            for (const Shape& shape :
                 {Shape{4099, 4500}, Shape{2048, 1100, 1, Depth::F32}, Shape{1001, 1500, 3, Depth::U16}}) {
                Image expected = randomImage(shape);
                UMat mat(device);
                mat.upload(expected);
                VERIFY_SAME_PIXELS(mat.download(), expected);

                // The neighbours of a view stay as they are, on both sides of a transfer.
                const Rect inner{3, 5, shape.width - 40, shape.height - 9};
                const Image other = randomImage(shape, 2);
                mat.view(inner).upload(other.view(inner));
                Image part = expected.view(inner);
                mat.view(inner).download(part);
                VERIFY_SAME_PIXELS(part, other.view(inner));
                VERIFY_SAME_PIXELS(mat.download(), expected);
            }
        }
    }

    void aCpuDeviceReadsOnlyWholePaddedRowsInPlace() {
        Recorder recorder;
        const Device device(openClDevice(), recorder, DeviceKind::Cpu);
        const MatPool pool(device);
        const Image fitting = randomImage({2048, 1100});
        VERIFY_SAME_PIXELS(pool.inPlace(fitting)->download(), fitting);
        QVERIFY(!pool.inPlace(randomImage({2049, 1100})));
        QVERIFY(!pool.inPlace(fitting.view({1, 0, 2047, 1100})));
    }

    void aFileReadsAlikeInPiecesOfAnySize() {
        const Scratch scratch;
        const Image noise = randomImage({100'000, 1});
        const std::string bytes(reinterpret_cast<const char*>(noise.rowData(0)), noise.width());
        FileReader file(scratch.write("noise", QByteArray::fromStdString(bytes)).toStdString());
        std::size_t place = 0;
        for (const std::streamsize count : {1, 9000, 8191, 3, 8192, 20'000, 7, 90'000}) {
            std::string piece(count, 0);
            piece.resize(file.sgetn(piece.data(), count));
            QVERIFY(piece == bytes.substr(place, count));
            place += piece.size();
            if (count == 3) {
                place -= 2;
                QCOMPARE(static_cast<std::size_t>(file.pubseekoff(-2, std::ios::cur)), place);
            }
        }
        QCOMPARE(file.sgetc(), EOF);
        std::string last(10, 0);
        QCOMPARE(file.readAt(bytes.size() - 4, last), 4U);
        QVERIFY(last.starts_with(bytes.substr(bytes.size() - 4)));
    }
};

REGISTER_SUITE(TransferTest);

} // namespace umatscope::test

#include "TransferTest.moc"
