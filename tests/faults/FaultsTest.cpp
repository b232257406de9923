#include "engine/recipe/Document.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>

namespace umatscope::test {

class FaultsTest : public QObject {
    Q_OBJECT

    static QStringList runOn(const Scratch& scratch, const QStringList& more = {}) {
        return QStringList{"run", defaultSample, "--json", "--verify", "--cache-dir", scratch.path("cache")} + more;
    }

    static QStringList filesIn(const QString& folder) { return QDir(folder).entryList(QDir::Files | QDir::Hidden); }

private slots:
    void eightProcessesShareAColdCache() {
        const Scratch scratch;
        std::array<QProcess, 8> processes;
        for (QProcess& process : processes)
            start(process, umatscopePath(), runOn(scratch));
        for (QProcess& process : processes) {
            const Finished run = finish(process);
            QCOMPARE(run.at("differing_pixels"), 0);
            QCOMPARE(run.at("notices").toArray().size(), 0);
        }
        QCOMPARE(filesIn(scratch.path("cache/programs")).size(), 1);
        QCOMPARE(runUmatscope(runOn(scratch)).at("program.origin"), "disk");
    }

    void aProcessKilledWhileWritingLeavesNoHarm() {
        const Scratch scratch;
        QCOMPARE(runWith("killed", runOn(scratch), scratch.path("cache/programs")).status, -1);
        QCOMPARE(filesIn(scratch.path("cache/programs")).filter(QRegularExpression("umsprogram$")), QStringList());
        scratch.write("cache/programs/" + QString(32, 'a') + ".umsprogram.part-0a1b2c", "half");
        const Finished next = runUmatscope(runOn(scratch));
        QCOMPARE(next.at("program.origin"), "compiled");
        QCOMPARE(next.at("notices").toArray().size(), 0);
        runUmatscope({"cache", "clear", "--cache-dir", scratch.path("cache")});
        QCOMPARE(filesIn(scratch.path("cache/programs")), QStringList());

        const QString old = scratch.write("out/old.png", "precious");
        QCOMPARE(runWith("killed", runOn(scratch, {"-o", old}), scratch.path("out")).status, -1);
        QCOMPARE(contentOf(old), "precious");
    }

    void aFullOrReadOnlyDiskLosesNothing() {
        for (const auto& [fault, cause] :
             {std::pair{"full", "No space left on device"}, {"read-only", "Read-only file system"}}) {
            const Scratch scratch;
            const Finished cached = runWith(fault, runOn(scratch), scratch.path());
            QCOMPARE(cached.status, 0);
            VERIFY_CONTAINS(cached.at("notices")[0].toString(), cause);
            QCOMPARE(filesIn(scratch.path("cache/programs")), QStringList());

            for (const char* name : {"out/old.png", "out/old.tif", "out/old.pgm"}) {
                const QString old = scratch.write(name, "precious");
                const Finished saved = runWith(fault, runOn(scratch, {"-o", old}), scratch.path("out"));
                QCOMPARE(saved.status, 1);
                VERIFY_CONTAINS(saved.err, "cannot save " + old + ": " + cause);
                QCOMPARE(contentOf(old), "precious");
            }
            QCOMPARE(filesIn(scratch.path("out")).size(), 3);
        }
        // A write that succeeds only in part is a failure too, even if it is the last.
        const Scratch scratch;
        const QString wide = scratch.save("wide.pgm", randomImage({100'000, 1}));
        const Finished partial = runUmatscopeAfter("trap '' XFSZ; ulimit -f 50",
                                                   {"run", wide, "--device", "host", "-o", scratch.path("cut.pgm")});
        VERIFY_CONTAINS(partial.err, "File too large");
        QVERIFY(!QFile::exists(scratch.path("cut.pgm")));
        VERIFY_CONTAINS(runUmatscopeAfter("exec >/dev/full", {"devices"}).err, "cannot write to standard output");
    }

    void aFailedAllocationOrLaunchNamesItsCause() {
        const Scratch scratch;
        const Finished batch =
            runWith("allocation", runOn(scratch, {scratch.save("small.png", randomImage({20, 20}))}));
        QCOMPARE(batch.status, 1);
        VERIFY_CONTAINS(batch.err, "camera.png: cannot allocate 256.0 KiB");
        VERIFY_CONTAINS(batch.err, "CL_MEM_OBJECT_ALLOCATION_FAILURE");
        QCOMPARE(batch.at("differing_pixels"), 0);

        const Finished launch = runWith("launch", runOn(scratch, {"-o", scratch.path("never.png")}));
        QCOMPARE(launch.status, 1);
        VERIFY_CONTAINS(launch.err, "CL_OUT_OF_RESOURCES");
        QVERIFY(!QFile::exists(scratch.path("never.png")));
    }

    void anImageTooLargeForTheDefaultDeviceRunsOnTheNext() {
        const Scratch scratch;
        const QString pocl = "OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd";
        for (const auto& [devices, kind] :
             {std::pair{"POCL_DEVICES=basic pthread", "cpu"}, {"POCL_DEVICES=basic", "host"}}) {
            const Finished run = runWith("small buffers", runOn(scratch), {}, {pocl, devices});
            QCOMPARE(run.at("device.kind"), kind);
            QCOMPARE(run.at("differing_pixels"), 0);
            VERIFY_CONTAINS(run.at("notices")[0].toString(), "needs a buffer of 256.0 KiB, and basic");
        }
        VERIFY_CONTAINS(
            runWith("small buffers", runOn(scratch, {"--device", "basic"}), {}, {pocl, "POCL_DEVICES=basic"}).err,
            "Choose another device");
    }

    void withoutFp64DoublesRunOnTheHost() {
        const Finished run = runWith(
            "no fp64", {"run", dataPath("forms/float64.tif"), dataPath("forms/float32.tif"), "--json", "--verify"});
        QCOMPARE(run.at("device.kind"), "host");
        VERIFY_CONTAINS(run.at("notices")[0].toString(), "has no fp64");
        VERIFY_CONTAINS(run.at("program.options", 1).toString(), "T1=float");
        QVERIFY(!run.at("program.options", 1).toString().contains("DOUBLE_SUPPORT"));
    }
};

REGISTER_SUITE(FaultsTest);

} // namespace umatscope::test

#include "FaultsTest.moc"
