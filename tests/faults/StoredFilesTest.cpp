#include "engine/chain/WinnerStore.h"
#include "gui/core/Format.h"
#include "gui/kernel/document/DraftStore.h"
#include "tests/support/Native.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

namespace umatscope::test {

class StoredFilesTest : public QObject {
    Q_OBJECT

private slots:
    /// These files were written by a release. They never change, and every later release must open them whole.
    void opensFormatOne() {
        const Settings settings(dataPath("stored/v1/settings.json"));
        QCOMPARE(settings.notice(), "");
        QCOMPARE(settings.theme, Theme::Dark);
        QCOMPARE(settings.recentFiles, QStringList{"/pictures/größe.tif"});
        QCOMPARE(settings.lastFolder, "/pictures");
        QCOMPARE(settings.openTab, "Cache");
        QVERIFY(settings.logarithmicHistogram);

        QCOMPARE(WinnerStore(dataPath("stored/v1/tuning.tsv").toStdString())
                     .find({"Platform | 1.2 | Card | 1.2 | 7.0", "u16", "large"}),
                 (LaunchConfig{4, 8, {32, 8}}));
        QCOMPARE(StoredProgram::decode(contentOf(dataPath("stored/v1/entry.umsprogram")).toStdString()),
                 (StoredProgram{{"source", "-D A", "device"}, "threshold", "log", 12.5, "binary"}));

        const Scratch scratch;
        scratch.write("draft-1.json", contentOf(dataPath("stored/v1/draft.json")));
        QStringList notices;
        const Draft draft = DraftStore(scratch.path()).recover(notices).value();
        QCOMPARE((QStringList{draft.text, draft.options, draft.path, draft.savedText}),
                 (QStringList{"// new\n", "-D N=4", "/kernels/k.cl", "// old\n"}));
    }

    void opensAProgramEntryOfFormatTwo() {
        const StoredProgram entry{{"source", "-D A", "device"},
                                  "k.cl",
                                  "log",
                                  12.5,
                                  "binary",
                                  {{"gain",
                                    {{"data", "float*", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_NONE,
                                      CL_KERNEL_ARG_TYPE_CONST}}}}};
        QCOMPARE(StoredProgram::decode(contentOf(dataPath("stored/v2/entry.umsprogram")).toStdString()), entry);
        QCOMPARE(StoredProgram::decode(entry.encode()), entry);
    }

    void opensACheckedDeviceOfFormatOne() {
        const Scratch scratch;
        const CheckedDevices checked(toPath(scratch.path()));
        const DeviceInfo device{.name = "Card", .platform = "Platform", .driver = "7.0"};
        checked.remember(device);
        scratch.write(QDir(scratch.path()).entryList(QDir::Files).at(0), contentOf(dataPath("stored/v1/device.txt")));
        QCOMPARE(checked.find(device), (DeviceTraits{.capsLoops = true}));
        QVERIFY(!checked.find({.name = "Card", .platform = "Platform", .driver = "7.1"}));
    }

    void damagedAndNewerFilesAreKept_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("notice");
        QTest::addColumn<QString>("keptAs");
        const auto add = [](const char* file, const QByteArray& bytes, const char* notice, const char* suffix) {
            QTest::addRow("%s %s", file, notice) << file << bytes << notice << QString(file) + suffix;
        };
        add("settings.json", "{\"format\": 1, \"the", "is damaged", ".damaged");
        add("settings.json", "{\"format\": 2}", "newer", "");
        add("cache/tuning.tsv", "umatscope-tuning\t1\na\tu8\tsmall\t99\t16\t256\t1\n", "is damaged", ".damaged");
        add("cache/tuning.tsv", "umatscope-tuning\t2\nanything", "newer", "");
        add("drafts/draft-1.json", "{", "is damaged", "");
        add("drafts/draft-1.json", R"({"format": 2, "text": "x"})", "newer", "");
    }

    void damagedAndNewerFilesAreKept() {
        QFETCH(QString, file);
        QFETCH(QByteArray, bytes);
        QFETCH(QString, notice);
        QFETCH(QString, keptAs);
        const Scratch scratch;
        scratch.write(file, bytes);
        WindowDriver ui(scratch);
        ui.open(defaultSample);
        VERIFY_CONTAINS(ui.banner(), notice);
        QVERIFY(ui.matchesHost());
        ui.window().close();
        errorOf([&] { WinnerStore(scratch.storage().tuningFile).remember({"a", "u8", "small"}, {}); });
        QCOMPARE(contentOf(scratch.path(keptAs)), bytes);
    }

    void newerSettingsThatArriveWhileTheWindowIsOpenAreKept() {
        const Scratch scratch;
        const Settings settings(scratch.path("settings.json"));
        const QByteArray newer = R"({"format": 2})";
        scratch.write("settings.json", newer);
        settings.save();
        QCOMPARE(contentOf(settings.path()), newer);
    }

    void settingsThatCannotBeWrittenStayAsTheyWere() {
        const Scratch scratch;
        const QByteArray before = contentOf(dataPath("stored/v1/settings.json"));
        const Settings settings(scratch.write("settings.json", before));
        QString error;
        {
            const auto limit = limitFileSize(10);
            error = errorOf([&] { settings.save(); });
        }
        VERIFY_CONTAINS(error, "settings.json: File too large");
        QCOMPARE(contentOf(settings.path()), before);
        VERIFY_CONTAINS(errorOf([] { Settings("/proc/settings.json").save(); }), "cannot save /proc/settings.json");
    }
};

REGISTER_SUITE(StoredFilesTest);

} // namespace umatscope::test

#include "StoredFilesTest.moc"
