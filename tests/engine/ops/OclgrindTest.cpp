#include "engine/base/Text.h"
#include "engine/check/SampleChains.h"
#include "engine/check/Trial.h"
#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"
#include "kernels/Sources.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/TiffMaker.h"

#include <QCoreApplication>
#include <QDir>

namespace umatscope::test {

class OclgrindTest : public QObject {
    Q_OBJECT

    /// Oclgrind exits with 0 whatever it finds, so its standard error is the verdict. It lacks some of the instructions
    /// that the optimiser makes.
    static Finished underOclgrind(const QStringList& command, const char* mostItems = "16") {
        return runProgram("oclgrind", QStringList{"--data-races", "--uniform-writes", "--build-options",
                                                  "-cl-opt-disable", "--max-wgsize", mostItems} +
                                          command);
    }

    static void runEveryKernel(DeviceKind kind) {
        const Scratch scratch;
        Engine engine(scratch.storage(), {}, kind);
        Dice dice(4);
        for (const Shape& shape :
             {Shape{139, 5}, Shape{19, 4, 3, Depth::U16}, Shape{18, 2, 3}, Shape{21, 4, 1, Depth::F32}}) {
            const Source source(randomImage(shape));
            const std::string shapeName(name(shape.depth));
            for (const Operation& operation : operations()) {
                for (int variant = 0; operation.hasHostVersion() && variant < variantsOf(operation); ++variant) {
                    const Request request{source,
                                          sampleChain(operation, variant, source.stepInput(), dice, Effort::Tiny)};
                    const std::string disagreement = tryChain(engine, request).disagreement;
                    QVERIFY2(disagreement.empty(),
                             qPrintable(QString("%1, %2: %3 in variant %4")
                                            .arg(qs(operation.name), qs(shapeName), qs(disagreement))
                                            .arg(variant)));
                }
            }
            // The second run is queued whole.
            for (int run = 0; run < 2 && shape.channels == 1; ++run)
                QCOMPARE(tryChain(engine, {randomImage(shape),
                                           recipeOf("--thresh otsu --after min-area:2 --objects unused").chain})
                             .disagreement,
                         "");
            Evaluation shown = engine.evaluator.evaluate({source});
            VERIFY_CONTAINS(qs(shown.report().device.name), "Oclgrind");
            QVERIFY(shown.selectedShare());
            for (const ViewMode mode : {ViewMode::Tint, ViewMode::SideBySide})
                shown.frame(
                    {mode,
                     {4, 1, {0, 4.0 / shape.width, shape.width}, {0, 4.0 / shape.width, shape.height}, {0, 0, 4, 1}}});
        }
    }

private slots:
    /// Runs itself again under Oclgrind, where it takes both the GPU's and the CPU's form of each kernel.
    void everyKernelRunsClean() {
        if (qEnvironmentVariableIsSet("OCLGRIND_DATA_RACES")) {
            for (const DeviceKind kind : {DeviceKind::Gpu, DeviceKind::Cpu})
                runEveryKernel(kind);
            return;
        }
        const Finished run =
            underOclgrind({QCoreApplication::applicationFilePath(), "OclgrindTest", "everyKernelRunsClean"});
        QVERIFY2(run.err.isEmpty() && run.status == 0, qPrintable(run.err.left(1500) + run.out));
    }

    /// Tiles need larger work-groups than the other kernels are given.
    void tilesRunClean() {
        if (qEnvironmentVariableIsSet("OCLGRIND_DATA_RACES")) {
            const Scratch scratch;
            Engine engine(scratch.storage(), {}, DeviceKind::Gpu);
            for (const char* options : {"--before blur:1", "--local gaussian", "--local sauvola"}) {
                const Ran ran = runOn(engine, {randomImage({251, 19}), recipeOf(options).chain});
                VERIFY_CONTAINS(qs(join(ran.report.steps.front().kernels.at(0).lookup.options, " ")), "-D TILES");
            }
            return;
        }
        const Finished run =
            underOclgrind({QCoreApplication::applicationFilePath(), "OclgrindTest", "tilesRunClean"}, "128");
        QVERIFY2(run.err.isEmpty() && run.status == 0, qPrintable(run.err.left(1500) + run.out));
    }

    void theExamplesRunCleanAndARaceIsFound() {
        const Scratch scratch;
        const QString stack = scratch.path("in.tif");
        writeTestTiff(stack, {{.height = 5, .stored = [](int x, int y, int) { return (97 * x + 41 * y) % 256; }},
                              {.height = 5, .stored = [](int x, int y, int) { return x * y; }}});
        const QStringList run{umatscopePath(), "run", stack, "--page", "all", "--kernel"};
        for (const QFileInfo& example : QDir(":/kernels").entryInfoList()) {
            const Finished clean = underOclgrind(run + QStringList{example.filePath()}, "256");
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
