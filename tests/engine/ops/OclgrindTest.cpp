#include "engine/ops/DeviceHistogram.h"
#include "engine/ops/DeviceLocal.h"
#include "engine/ops/HostLocal.h"
#include "engine/ops/HostThreshold.h"
#include "engine/ops/Threshold.h"
#include "gui/support/Format.h"
#include "kernels/Sources.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

#include <QCoreApplication>
#include <QDir>

namespace umatscope::test {

class OclgrindTest : public QObject {
    Q_OBJECT

    /// Oclgrind exits with 0 whatever it finds, so its standard error is the verdict.
    static Finished underOclgrind(const QStringList& command) {
        return runProgram("oclgrind", QStringList{"--data-races", "--uniform-writes", "--max-wgsize", "16"} + command);
    }

    static void runEveryKernel(const Device& device) {
        const Scratch scratch;
        ProgramCache cache{BinaryStore(scratch.path().toStdString())};
        DeviceHistogram counter;
        DeviceLocal localKernels;
        for (const Shape& shape : {Shape{139, 5}, Shape{19, 4, 3, Depth::U16}, Shape{21, 4, 1, Depth::F32}}) {
            const Image image = randomImage(shape);
            const Rect part{3, 1, shape.width - 4, 3};
            UMat src(device);
            UMat dst(device);
            src.upload(image);
            threshold(cache, src, dst, {}, {2, 16, {8, 2}});
            VERIFY_SAME_PIXELS(dst.download(), hostThreshold(image, {}));
            QCOMPARE(counter.count(cache, src.view(part)).histogram, hostHistogram(image.view(part)));
            for (const LocalMethod method : {LocalMethod::Mean, LocalMethod::Gaussian, LocalMethod::Sauvola}) {
                localKernels.threshold(cache, src, dst, {}, {method, 9});
                QCOMPARE(countLocalDifferences(image, {}, {method, 9}, dst.download()), 0U);
            }
        }
    }

private slots:
    /// Runs itself again under Oclgrind, where it takes both the GPU's and the CPU's form of each kernel.
    void everyKernelRunsClean() {
        if (qEnvironmentVariableIsSet("OCLGRIND_DATA_RACES")) {
            for (const DeviceKind kind : {DeviceKind::Gpu, DeviceKind::Cpu}) {
                const Device device(openClDevice(), kind);
                VERIFY_CONTAINS(qs(device.info().name), "Oclgrind");
                runEveryKernel(device);
            }
            return;
        }
        const Finished run =
            underOclgrind({QCoreApplication::applicationFilePath(), "OclgrindTest", "everyKernelRunsClean"});
        QVERIFY2(run.err.isEmpty() && run.status == 0, qPrintable(run.err.left(1500) + run.out));
    }

    void theExamplesRunCleanAndARaceIsFound() {
        const Scratch scratch;
        const QStringList run{umatscopePath(), "run", scratch.save("in.pgm", randomImage({37, 5})), "--kernel"};
        for (const QFileInfo& example : QDir(":/kernels").entryInfoList()) {
            const Finished clean = underOclgrind(run + QStringList{example.filePath()});
            QCOMPARE(clean.err, "");
            VERIFY_CONTAINS(clean.out, "Oclgrind");
        }
        const QString racy = qs(kernels::threshold).replace("y * dst_step) + x", "y * dst_step)");
        VERIFY_CONTAINS(underOclgrind(run + QStringList{scratch.write("racy.cl", racy.toUtf8())}).err, "data race");
    }
};

REGISTER_SUITE(OclgrindTest);

} // namespace umatscope::test

#include "OclgrindTest.moc"
