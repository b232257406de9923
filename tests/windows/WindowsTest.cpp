#include "engine/base/Files.h"
#include "engine/files/video/Video.h"
#include "engine/platform/Process.h"
#include "gui/core/Format.h"
#include "gui/program/Watch.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"
#include "tests/support/WindowDriver.h"

#include <QDir>
#include <QThread>

namespace umatscope::test {

class WindowsTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;
    const Image m_image = rowImage(Depth::U8, {0, 200});

private slots:
    void wildcardsAreExpanded() {
        for (const char* name : {"w/b.tif", "w/A.TIF", "w/c.tiff"})
            m_scratch.save(name, m_image);
        const Finished run = runUmatscope({"run", QDir::toNativeSeparators(m_scratch.path("w/*.tif")), "--json"});
        QCOMPARE(run.rows().size(), 2);
        QVERIFY(run.at("input").toString().endsWith("\\w\\A.TIF") && run.at("input", 1).toString().endsWith("b.tif"));
        VERIFY_CONTAINS(runUmatscope({"run", m_scratch.path("w/*.gif")}).err, "*.gif");
    }

    void namesThatDifferOnlyByCaseAreOneFile() {
        const QString input = m_scratch.save(QString::fromUtf8("Öl.png"), m_image);
        VERIFY_CONTAINS(runUmatscope({"run", input, "-o", input.toLower()}).err, "will not overwrite");
        const QStringList both{
            "run", input, "--objects", m_scratch.path("new.csv"), "--values", m_scratch.path("NEW.CSV")};
        VERIFY_CONTAINS(runUmatscope(both).err, "will not overwrite");
        QCOMPARE(samplesOf(readImage(input).image), samplesOf(m_image));
    }

    void aFileThatIsHeldOpenStaysAndIsNamed() {
        QFile held(m_scratch.write("held/table.csv", oldTable));
        QVERIFY(held.open(QIODevice::ReadOnly));
        const Finished run = runUmatscope({"run", m_scratch.save("in.png", m_image), "--objects", held.fileName()});
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.err, "table.csv: another program holds the file open");
        QCOMPARE(held.readAll(), oldTable);
        QCOMPARE(QDir(m_scratch.path("held")).entryList(QDir::Files).size(), 1);
    }

    void aStreamOrADeviceIsNoFileToSave() {
        const QString input = m_scratch.save("in.png", m_image);
        VERIFY_CONTAINS(runUmatscope({"run", input, "-o", m_scratch.path("at 12:30.png")}).err,
                        "Windows allows none of");
        VERIFY_CONTAINS(errorOf([] { PendingFile("NUL"); }), "not a regular file");
    }

    void aServersNameStaysInItsPath() {
        QCOMPARE(pathText(wholePath("//server/share/a.png")), "\\\\server\\share\\a.png");
    }

    void argumentsReachAWatchedProgramUnchanged() {
        for (const char* word : {"a b", "say \"x\"", "ends\\ so\\", "\\\"", "%PATH% & ^", "写真 *"}) {
            const QString written = QString::fromUtf8(word);
            VERIFY_CONTAINS(runWatch({}, {umatscopePath(), "devices", "--device", written}).err, written);
        }
    }

    void linesComeFromDbgHelpAndACrashKeepsThem() {
        const QString record = m_scratch.path("record.jsonl");
        const QString temporary = m_scratch.path("写真 tmp");
        QVERIFY(QDir().mkpath(temporary));
        QCOMPARE(runWatch({"--record", record}, watchedCommand({"crash"}), {"TMP=" + temporary}).status, 3);
        QCOMPARE(QDir(temporary).entryList({"umatscope*"}), QStringList());
        const QJsonObject launch = recordLines(record, "launch").value(1);
        QCOMPARE(launch["function"], "cv::threshold");
        QCOMPARE(launch["arguments"][8]["value"], 77);
        QVERIFY(launch["file"].toString().endsWith("\\Watched.cpp"));

        // These launches lie behind OpenCL's C++ headers.
        runWatch({"--record", record}, watchedCommand({"plain", "b"}));
        QVERIFY(recordLines(record, "launch").value(0)["file"].toString().endsWith("\\PlainOpenCl.cpp"));
    }

    void stopEndsAWatchedProgramWithoutAWindow() {
        WatchOrder order{{}, toPath(m_scratch.path())};
        for (const QString& word : watchedCommand({"until", m_scratch.path("never")}))
            order.command.push_back(word.toStdString());
        const std::unique_ptr<Watch> watch = Watch::start(order);
        waitUntil([&] { return watch->events().size() > 10; });
        watch->stop();
        waitUntil([&] { return watch->isComplete(); });
        QCOMPARE(static_cast<unsigned>(watch->state().status), 0xC000013AU);
    }

    void aHelperEndsWithItsParent() {
        const QString endless = m_scratch.write("endless.cl", builtInWith("for (volatile int i = 1; i;) {}").toUtf8());
        QProcess parent;
        start(parent, m_scratch.write("parent/umatscope.exe", contentOf(umatscopePath())),
              {"run", m_scratch.save("in.png", m_image), "--kernel", endless, "--time-limit", "600"});
        const QString program = m_scratch.path("parent/umatscope.exe");
        QThread::sleep(8);
        QCOMPARE(parent.state(), QProcess::Running);
        parent.kill();
        finish(parent);
        // The file of a program cannot be removed while any process runs it.
        QTRY_VERIFY_WITH_TIMEOUT(QFile::remove(program) || !QFile::exists(program), 20'000);
    }

    void videoIsWrittenAndReadBack() {
        const Finished made =
            runUmatscope({"run", movingSample, "--frames", "12", "--json", "-o", m_scratch.path("写真.mkv")});
        const Finished read = runUmatscope({"run", m_scratch.path("写真.mkv"), "--page", "all", "--json"});
        QCOMPARE(read.rows().size(), 12);
        for (int row = 0; row < 12; ++row)
            QCOMPARE(read.at("share", row), made.at("share", row));
        QCOMPARE(runUmatscope({"run", movingSample, "--frames", "12", "-o", m_scratch.path("a.mp4")}).status, 0);
        QCOMPARE(runUmatscope({"run", m_scratch.path("a.mp4"), "--page", "all", "--json"}).rows().size(), 12);
    }

    void camerasAreAskedOfDirectShow() {
        QCOMPARE(runUmatscope({"cameras"}).status, 0);
        VERIFY_CONTAINS(runUmatscope({"run", "camera:99", "--frames", "1"}).err, "there is no such camera");
    }
};

REGISTER_SUITE(WindowsTest);

} // namespace umatscope::test

#include "WindowsTest.moc"
