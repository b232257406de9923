#include "engine/base/Files.h"
#include "engine/ops/threshold/DeviceThreshold.h"
#include "engine/ops/threshold/HostThreshold.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/helper/BinaryHelper.h"
#include "gui/core/Format.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

#include <QDir>

#include <semaphore>

namespace umatscope::test {

class ProgramCacheTest : public QObject {
    Q_OBJECT

    Rig m_rig;

    /// Runs a real threshold through `cache`, and throws if its result is wrong.
    Lookup use(ProgramCache& cache, int stride = 1, ThresholdType type = ThresholdType::Binary) {
        const Image image = randomImage({40, 9});
        UMat mat = m_rig.upload(image);
        Recording recording(m_rig.recorder, Purpose::Chain);
        threshold(cache, mat, mat, {type}, {.stride = stride});
        Lookup lookup = kernelsOf(recording.finish().events).at(0).lookup;
        cache.finishStoring();
        if (countDifferences(mat.download(), hostThreshold(image, {type})) != 0)
            throw std::logic_error("wrong result");
        return lookup;
    }

    static StoredProgram entryWith(const std::string& options) {
        return {.key = {"source", options, "device"}, .kernel = "k", .binary = std::string(1000, 'b')};
    }

private slots:
    void goesFromCompiledToMemoryToDisk() {
        const Scratch scratch;
        const BinaryStore store(scratch.path().toStdString());
        int announced = 0;
        ProgramCache cache(store, m_rig.recorder, {[&](const Lookup&) { ++announced; }});
        const Lookup first = use(cache);
        QCOMPARE(first.origin, Origin::Compiled);
        QCOMPARE(qs(first.reason), "first use");
        QCOMPARE(use(cache).origin, Origin::Memory);

        const Lookup strided = use(cache, 4);
        QCOMPARE(qs(strided.reason), "STRIDE_SIZE 1 → 4");
        QCOMPARE(strided.changedOptions, BuildOptions{"-D STRIDE_SIZE=4"});
        QVERIFY(strided.key != first.key);
        QCOMPARE(qs(use(cache, 1, ThresholdType::Trunc).reason), "THRESH_BINARY → THRESH_TRUNC, STRIDE_SIZE 4 → 1");
        QCOMPARE(cache.counts(Purpose::Chain), (CacheCounts{1, 0, 3}));
        QCOMPARE(announced, 3);

        ProgramCache later(store, m_rig.recorder);
        const Lookup loaded = use(later);
        QCOMPARE(loaded.origin, Origin::Disk);
        QCOMPARE(loaded.compileMs, first.compileMs);
    }

    void aLookUpDoesNotWaitForTheWriter() {
        const Scratch scratch;
        const BinaryStore store(scratch.path().toStdString());
        std::binary_semaphore gate(0);
        const auto makeLate = [&](const ProgramKey& key, const std::string& flags, const std::stop_token& stop) {
            gate.acquire();
            return binaryFromHelper(key, flags, stop);
        };
        ProgramCache cache(store, m_rig.recorder, {.makeBinary = makeLate});
        UMat mat = m_rig.upload(randomImage({40, 9}));
        threshold(cache, mat, mat, {}, {});
        cache.storeCompiled();
        threshold(cache, mat, mat, {}, {});
        const bool waited = m_rig.device.info().isPocl() && !store.files().empty();
        gate.release();
        QVERIFY(!waited);

        cache.finishStoring();
        ProgramCache later(store, m_rig.recorder);
        QCOMPARE(use(later).origin, Origin::Disk);
    }

    void keyCoversEverything() {
        const DeviceInfo device = m_rig.device.info();
        std::set<std::string> keys{ProgramKey{"a", "b", device.identity()}.hex(),
                                   ProgramKey{"A", "b", device.identity()}.hex(),
                                   ProgramKey{"a", "B", device.identity()}.hex()};
        for (const auto field : {&DeviceInfo::platform, &DeviceInfo::platformVersion, &DeviceInfo::name,
                                 &DeviceInfo::version, &DeviceInfo::driver}) {
            DeviceInfo other = device;
            other.*field += "+";
            keys.insert(ProgramKey{"a", "b", other.identity()}.hex());
        }
        QCOMPARE(keys.size(), 8U);
    }

    void rebuildsAnUnusableEntry_data() {
        QTest::addColumn<QString>("fault");
        for (const char* fault :
             {"empty", "cut short", "wrong checksum", "format version 3", "from another device or driver"})
            QTest::newRow(fault) << fault;
    }

    void rebuildsAnUnusableEntry() {
        QFETCH(QString, fault);
        const Scratch scratch;
        const BinaryStore store(scratch.path().toStdString());
        ProgramCache first(store, m_rig.recorder);
        const auto path = store.pathOf(use(first).key);
        std::string bytes = readFile(path).value_or("");
        StoredProgram foreign = StoredProgram::decode(bytes);
        foreign.key.device += " 2";
        if (fault == "empty" || fault == "cut short")
            bytes.resize(fault == "empty" ? 0 : bytes.size() / 2);
        else if (fault == "wrong checksum")
            bytes[bytes.size() / 2] ^= 4;
        else if (fault == "format version 3")
            bytes[8] = 3;
        else
            bytes = foreign.encode();
        writeAtomically(path, bytes);

        ProgramCache second(store, m_rig.recorder);
        QCOMPARE(use(second).origin, Origin::Compiled);
        VERIFY_CONTAINS(qs(second.takeNotices().at(0)), "(" + fault + ")");
        ProgramCache third(store, m_rig.recorder);
        QCOMPARE(use(third).origin, Origin::Disk);
        QVERIFY(third.takeNotices().empty());
    }

    void anUnwritableFolderIsANotice() {
        const Scratch scratch;
        ProgramCache cache{BinaryStore(scratch.write("file", "x").toStdString() + "/programs"), m_rig.recorder};
        QCOMPARE(use(cache).origin, Origin::Compiled);
        VERIFY_CONTAINS(qs(cache.takeNotices().at(0)), "cached in memory only: cannot write to");
        QCOMPARE(use(cache).origin, Origin::Memory);
    }

    void aFailedBuildGivesItsLogAndIsNotKept() {
        const Scratch scratch;
        const BinaryStore store(scratch.path().toStdString());
        ProgramCache cache(store, m_rig.recorder);
        ErrorDetails details;
        try {
            cache.get(m_rig.device, {"k", "__kernel void k() { no_such_name = 1; }"}, {"-D A=1"});
        } catch (const Error& error) {
            details = error.details();
        }
        QCOMPARE(qs(details.status), "CL_BUILD_PROGRAM_FAILURE");
        QCOMPARE(qs(details.options), "-D A=1");
        VERIFY_CONTAINS(qs(details.buildLog), "no_such_name");
        cache.finishStoring();
        QVERIFY(store.files().empty());
        QCOMPARE(cache.counts(Purpose::Chain), CacheCounts{});
    }

    void memoryDropsTheLeastRecentlyUsed() {
        const Scratch scratch;
        ProgramCache cache(BinaryStore(scratch.path().toStdString()), m_rig.recorder, {}, 2);
        for (const int stride : {1, 2, 1, 4})
            use(cache, stride);
        QCOMPARE(use(cache, 1).origin, Origin::Memory);
        QCOMPARE(use(cache, 2).origin, Origin::Disk);
    }

    void diskDropsTheLeastRecentlyUsed() {
        const Scratch scratch;
        const BinaryStore store(scratch.path().toStdString(), 2500);
        const QString stranger = scratch.write("notes.txt", QByteArray(9000, 'x'));
        const auto age = [&](const std::string& options, int hours) {
            last_write_time(store.pathOf(entryWith(options).key.hex()),
                            std::chrono::file_clock::now() - std::chrono::hours(hours));
        };
        store.store(entryWith("a"));
        store.store(entryWith("b"));
        age("a", 3);
        age("b", 2);
        QVERIFY(store.load(entryWith("a").key));
        store.store(entryWith("c"));
        QVERIFY(store.load(entryWith("a").key));
        QVERIFY(!store.load(entryWith("b").key));
        QCOMPARE(store.clear(), 2U);
        QVERIFY(QFile::exists(stranger));
    }
};

REGISTER_SUITE(ProgramCacheTest);

} // namespace umatscope::test

#include "ProgramCacheTest.moc"
