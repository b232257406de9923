#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

#include <QDir>
#include <dlfcn.h>

namespace umatscope::test {

class DevicesTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;
    const QString m_file = m_scratch.save("in.png", randomImage({30, 20}));
    const QString m_noDrivers = "OCL_ICD_VENDORS=" + m_scratch.path();
    const QString m_onlyPocl = "OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd";

    /// The notice of a run that has to fall back to the host version.
    QString fallbackNotice(const QStringList& environment) {
        const Finished run = runUmatscope({"run", m_file, "--json", "--verify"}, environment);
        const bool onHost = run.status == 0 && run.at("device.kind") == "host" && run.at("program").isNull();
        return onHost ? run.at("notices")[0].toString() : "not on the host: " + run.out + run.err;
    }

private slots:
    void listsDevicesWithTheHostLast() {
        const Finished run = runUmatscope({"devices", "--json"}, {m_onlyPocl, "POCL_DEVICES=pthread pthread"});
        QCOMPARE(run.status, 0);
        QCOMPARE(run.rows().size(), 3);
        QCOMPARE(run.at("kind"), "cpu");
        QCOMPARE(run.at("default"), true);
        QCOMPARE(run.at("index", 1), 1);
        QCOMPARE(run.at("kind", 2), "host");
    }

    void advisesWhenThereIsNoDriver() {
        const bool hasNvidia = dlopen("libnvidia-opencl.so.1", RTLD_LAZY) != nullptr;
        VERIFY_CONTAINS(fallbackNotice({m_noDrivers}), hasNvidia ? "not registered" : "No OpenCL driver is installed");
        QCOMPARE(runUmatscope({"run", m_file, "--device", "gpu"}, {m_noDrivers}).status, 1);
    }

    void advisesWhenNvidiaIsNotRegistered() {
        // Any library will do under NVIDIA's name.
        Dl_info library{};
        QVERIFY(dladdr(reinterpret_cast<void*>(&clGetPlatformIDs), &library) != 0);
        QVERIFY(QFile::link(library.dli_fname, m_scratch.path("libnvidia-opencl.so.1")));
        const QString path = "LD_LIBRARY_PATH=" + m_scratch.path() + ":" + qEnvironmentVariable("LD_LIBRARY_PATH");
        VERIFY_CONTAINS(fallbackNotice({m_noDrivers, path}), "NVIDIA's OpenCL library is present but not registered");
    }

    void advisesWhenPoclCannotWrite() {
        VERIFY_CONTAINS(fallbackNotice({m_onlyPocl, "POCL_CACHE_DIR=" + m_file + "/cache"}), "Set POCL_CACHE_DIR");
    }
};

REGISTER_SUITE(DevicesTest);

} // namespace umatscope::test

#include "DevicesTest.moc"
