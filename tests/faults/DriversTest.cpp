#include "engine/recipe/Document.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

#include <QDirIterator>
#include <QJsonArray>

namespace umatscope::test {

/// Drivers that misbehave, made from PoCL by the injector. Where there are two devices, the first is the faulty one.
class DriversTest : public QObject {
    Q_OBJECT

    const QString m_pocl = "OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd";
    const QStringList m_twoDevices{m_pocl, "POCL_DEVICES=basic pthread"};

    static QStringList runOn(const Scratch& scratch, const QStringList& more = {}) {
        return QStringList{"run", defaultSample, "--json", "--verify", "--cache-dir", scratch.path("cache")} + more;
    }

    static QString noticesOf(const Finished& run) { return run.at("notices").toVariant().toStringList().join(' '); }

private slots:
    void theDefaultPassesOverAFaultyDevice() {
        for (const auto& [fault, cause] : {std::pair{"no compiler", "does not build"},
                                           {"idle", "wrong answers"},
                                           {"old version", "lack OpenCL 1.2"}}) {
            const Scratch scratch;
            const Finished run = runWith(fault, runOn(scratch), {}, m_twoDevices);
            VERIFY_CONTAINS(run.at("device.name").toString(), "pthread");
            QCOMPARE(run.at("differing_pixels"), 0);
            VERIFY_CONTAINS(noticesOf(run), cause);
        }
    }

    void aCompilerThatBreaksLaterIsPassedOverUnlessItIsNamed() {
        const Scratch scratch;
        VERIFY_CONTAINS(runUmatscope(runOn(scratch), m_twoDevices).at("device.name").toString(), "basic");
        const Finished unnamed = runWith("no compiler", runOn(scratch, {"--type", "trunc"}), {}, m_twoDevices);
        VERIFY_CONTAINS(unnamed.at("device.name").toString(), "pthread");
        VERIFY_CONTAINS(noticesOf(unnamed), "does not build");
        const Finished named =
            runWith("no compiler", runOn(scratch, {"--type", "trunc", "--device", "basic"}), {}, m_twoDevices);
        QCOMPARE(named.status, 1);
        VERIFY_CONTAINS(named.err, "CL_BUILD_PROGRAM_FAILURE");
    }

    void aLostContextIsOpenedAnew() {
        const Scratch scratch;
        runUmatscope(runOn(scratch));
        const Finished run = runWith("lost context", runOn(scratch));
        QCOMPARE(run.at("differing_pixels"), 0);
        QVERIFY(run.at("device.kind") != "host");
        VERIFY_CONTAINS(noticesOf(run), "reopened after a failure");
    }

    void verifyFindsAWrongHistogram() {
        const Scratch scratch;
        const Finished run = runWith("counts twice", runOn(scratch, {"--thresh", "otsu"}));
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.err, "histogram differs");
    }

    void everyKernelKeepsToItsOwnGroupLimit() {
        const Scratch scratch;
        for (const char* options : {"--thresh otsu --before blur:2", "--local sauvola", "--local gaussian"}) {
            const Finished run = runWith("small groups", runOn(scratch, QString(options).split(' ')));
            QCOMPARE(run.at("differing_pixels"), 0);
            QCOMPARE(noticesOf(run), "");
        }
    }

    void aWorkBufferThatIsTooLargeMovesTheJobOn() {
        const Scratch scratch;
        const QStringList arguments{"run",
                                    scratch.save("board.png", hardMask("checkerboard", 200)),
                                    "--json",
                                    "--connectivity",
                                    "4",
                                    "--objects",
                                    scratch.path("objects.csv")};
        const QStringList devices{m_pocl, "POCL_DEVICES=basic"};
        const Finished moved = runWith("small buffers", arguments, {}, devices);
        QCOMPARE(moved.at("objects"), 200 * 200 / 2);
        QCOMPARE(moved.at("device.kind"), "host");
        VERIFY_CONTAINS(noticesOf(moved), "needs a buffer of");
        VERIFY_CONTAINS(runWith("small buffers", arguments + QStringList{"--device", "0"}, {}, devices).err,
                        "Choose another device or the host");
    }

    void aConstantClockIsNotBelieved() {
        const Scratch scratch;
        const Finished tuned =
            runWith("constant clock", {"tune", defaultSample, "--json", "--stride", "1", "--vector-width", "16",
                                       "--local-size", "64x1", "--cache-dir", scratch.path()});
        // The false clock gives 1 ns.
        QCOMPARE_GT(tuned.at("ms").toDouble(), 1e-4);
        VERIFY_CONTAINS(tuned.err, "no working profiling clock");
    }

    void flushedDenormalsAreNamedWhereTheyMatter() {
        const Scratch scratch;
        VERIFY_CONTAINS(runWith("no denormals", {"devices"}).err, "flushes denormals");
        for (const double sample : {1e-40, 1e-30}) {
            const Finished run =
                runWith("no denormals", {"run", scratch.save("in.tif", rowImage(Depth::F32, {0, sample})), "--json"});
            QCOMPARE(noticesOf(run).contains("flushes denormals"), sample < 1e-38);
        }
    }

    void rusticlWithoutDevicesGetsAdvice() {
        VERIFY_CONTAINS(runWith("rusticl", {"devices"}, {}, {m_pocl, "POCL_DEVICES=none"}).err, "RUSTICL_ENABLE");
    }

    void theCheckFindsWhatOnlyLongShapesShow() {
        // What a device cannot do, and says so, is no failure.
        const Finished right = runWith("no fp64", {"devices", "--check", "--json", "--device", "0"});
        QCOMPARE(right.status, 0);
        QStringList jobs;
        for (const QJsonObject& row : right.rows())
            jobs << (row["cases"].toInt() > 0 ? row["job"].toString() : "");
        for (const char* job : {"self-test", "threshold", "local", "blur"})
            QVERIFY2(jobs.contains(job), qPrintable(right.out));

        const Finished wrong = runWith("idle when long", {"devices", "--check", "--device", "0"});
        QCOMPARE(wrong.status, 1);
        VERIFY_CONTAINS(wrong.out, "FAILED in");
        VERIFY_CONTAINS(wrong.out, "3 x 70001");
        QVERIFY(!wrong.out.contains("67 x 31"));
        VERIFY_CONTAINS(runUmatscope({"devices", "--check", "--device", "host"}).err, "needs an OpenCL device");
    }

    void aDamagedPoclCacheIsMendedByTheSecondRun() {
        const Scratch scratch;
        const QStringList environment{m_pocl, "POCL_CACHE_DIR=" + scratch.path("pocl")};
        QCOMPARE(runUmatscope(runOn(scratch), environment).status, 0);
        for (QDirIterator files(scratch.path("pocl"), {"*.so"}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();)
            QVERIFY(QFile::resize(files.next(), 0));
        runUmatscope({"cache", "clear", "--cache-dir", scratch.path("cache")}, environment);
        const Finished first = runUmatscope(runOn(scratch), environment);
        QVERIFY2(first.status == 0 || first.err.contains(scratch.path("pocl")), qPrintable(first.err));
        const Finished second = runUmatscope(runOn(scratch), environment);
        QCOMPARE(second.at("differing_pixels"), 0);
        QCOMPARE(second.at("device.kind"), "cpu");
    }

    void mendingPoclsCacheSparesWhatOtherProgramsAreLinking() {
        const Scratch scratch;
        const QStringList environment{m_pocl, "POCL_CACHE_DIR=" + scratch.path("pocl")};
        QVERIFY(QDir().mkpath(scratch.path("pocl/AB/CDEF/other/0-0-0")));
        const QString beingLinked = scratch.write("pocl/tempfile_a1B2c3.so", "");
        const QString crashing = scratch.write("crash.cl", builtInWith("dst[(ulong)rows << 40] = 1;").toUtf8());
        const Finished crashed = runUmatscope({"run", defaultSample, "--kernel", crashing}, environment);
        VERIFY_CONTAINS(crashed.err, "the kernel crashed");
        QVERIFY(QFile::exists(beingLinked));
        QVERIFY2(!crashed.err.contains("PoCL's cache"), qPrintable(crashed.err));

        const QString damaged = scratch.write("pocl/AB/CDEF/other/0-0-0/other.so", "");
        scratch.write("pocl/umatscope-crashed-here", "");
        VERIFY_CONTAINS(noticesOf(runUmatscope(runOn(scratch), environment)), "held 1 empty");
        QVERIFY(QFile::exists(beingLinked));
        QVERIFY(!QFile::exists(damaged));
    }

#ifndef UMATSCOPE_SANITIZED
    void aTightAddressSpaceGivesTheHost() {
        for (const int kibibytes : {350'000, 560'000, 620'000, 800'000}) {
            const Scratch scratch;
            const Finished run = runUmatscopeAfter(QString("ulimit -v %1").arg(kibibytes), runOn(scratch),
                                                   {m_pocl, "POCL_CACHE_DIR=" + scratch.path("pocl")});
            QCOMPARE(run.at("device.kind"), "host");
            VERIFY_CONTAINS(noticesOf(run), "ulimit -v");
        }
    }
#endif
};

REGISTER_SUITE(DriversTest);

} // namespace umatscope::test

#include "DriversTest.moc"
