#include "engine/platform/System.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

#include <QLibrary>
#include <csignal>

namespace umatscope::test {

class WatchTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const QString m_record = m_scratch.path("record.jsonl");
    const QStringList m_recording{"--record", m_record};

    static QStringList valuesOf(const QList<QJsonObject>& lines, const QString& key) {
        QStringList values;
        for (const QJsonObject& line : lines)
            values << line[key].toVariant().toString();
        return values;
    }

    QList<QJsonObject> launchesOf(const QString& kernel) const {
        QList<QJsonObject> launches = recordLines(m_record, "launch");
        launches.removeIf([&](const QJsonObject& line) { return line["kernel"] != kernel; });
        return launches;
    }

    static Finished runAlone(QStringList command) {
        const QString program = command.takeFirst();
        return runProgram(program, command);
    }

private slots:
    void aColdRunCompilesAndAWarmOneHitsTheDisk() {
        const QStringList ownCache{"OPENCV_OPENCL_CACHE_DIR=" + m_scratch.path("opencv")};
        const Finished cold = runWatch(m_recording, watchedCommand({"sample"}), ownCache);
        QCOMPARE(cold.status, 0);
        QCOMPARE(valuesOf(recordLines(m_record), "event"), QStringList({"upload", "build", "launch", "download"}));
        QCOMPARE(valuesOf(recordLines(m_record), "function"),
                 QStringList({"cv::Mat::copyTo", "cv::threshold", "cv::threshold", "cv::UMat::copyTo"}));
        QCOMPARE(recordLines(m_record).first()["bytes"].toInt(), 640 * 480);
        VERIFY_CONTAINS(recordLines(m_record, "build").first()["source"].toString(), "void threshold");
        const QJsonObject launch = launchesOf("threshold").first();
        QCOMPARE(launch["origin"], "compiled");
        QCOMPARE(launch["reason"], "first use");
        QVERIFY(launch["local"].isNull());
        QCOMPARE(launch["global"].toArray().size(), 2);
        QCOMPARE_GT(launch["device_ms"].toDouble(), 0);
        VERIFY_CONTAINS(launch["options"].toString(), "-D THRESH_BINARY");
        QVERIFY(launch["arguments"].toArray().contains(QJsonObject{{"name", "thresh"}, {"value", 100}}));

        const Finished warm = runWatch(m_recording, watchedCommand({"sample"}), ownCache);
        QCOMPARE(valuesOf(recordLines(m_record), "origin"), QStringList({"", "disk", "disk", ""}));
        QVERIFY(recordLines(m_record, "build").first()["source"].isNull());
        VERIFY_CONTAINS(warm.err, "0 compiled, 1 disk hit");
        QCOMPARE(warm.out, cold.out);
        QCOMPARE(warm.out, runAlone(watchedCommand({"sample"})).out);

        runWatch(m_recording + QStringList{"--empty-cache"}, watchedCommand({"sample"}), ownCache);
        QCOMPARE(launchesOf("threshold").first()["origin"], "compiled");
        VERIFY_CONTAINS(runWatch({}, watchedCommand({"sample"}), ownCache).err, "1 disk hit");
    }

    void aNewSizeRebuildsAndFallbacksAreNamed() {
        const Finished run = runWatch(m_recording + QStringList{"--empty-cache"}, watchedCommand({"sizes"}));
        QCOMPARE(run.out, runAlone(watchedCommand({"sizes"})).out);
        const QList<QJsonObject> launches = launchesOf("threshold");
        QCOMPARE(valuesOf(launches, "origin"), QStringList({"compiled", "memory", "compiled"}));
        QCOMPARE(launches[1]["reason"], "same program");
        QVERIFY(QRegularExpression(R"(T uchar\d+ → uchar(,|$))").match(launches[2]["reason"].toString()).hasMatch());
        VERIFY_CONTAINS(run.err, "cv::threshold needs another program for each new value of T");
        VERIFY_CONTAINS(run.err, "cv::threshold ran on the CPU 3 times");
        VERIFY_CONTAINS(run.err, "cv::adaptiveThreshold ran on the CPU 3 times");
        // GaussianBlur maps and launches, copyTo is meant to move, and an opening needs both of its programs.
        QCOMPARE(run.err.count("ran on the CPU"), 2);
        QVERIFY2(!run.err.contains("OP_ERODE"), qPrintable(run.err));
        QCOMPARE(runUmatscope({"summary", m_record}).out.section('\n', 1),
                 run.err.mid(run.err.indexOf("umatscope: ")).section('\n', 1));
    }

    void callsFromOnePlaceAreToldApart() {
        VERIFY_CONTAINS(runWatch({}, watchedCommand({"one-place", "bobboob"})).err, "ran on the CPU 3 times");
        // countNonZero downloads its sum after its launch.
        QCOMPARE(runWatch({}, watchedCommand({"one-place", "bbb"})).err.count("ran on the CPU"), 0);
    }

    void aCompileInsideALaunchIsMarked() {
        const Finished run =
            runWatch(m_recording, watchedCommand({"plain", "aa"}), {"POCL_CACHE_DIR=" + m_scratch.path("pocl")});
        const bool isPocl = Rig().device.info().isPocl();
        QCOMPARE(launchesOf("a")[1]["hid_compile"], false);
        QVERIFY(launchesOf("a")[0]["hid_compile"].toBool() || !isPocl);
        QVERIFY(run.err.contains("The driver compiled again in 1 launch") || !isPocl);
    }

    void threadsAreRecordedWhole() {
        QCOMPARE(runWatch(m_recording, watchedCommand({"threads"})).status, 0);
        const QStringList threads = valuesOf(launchesOf("threshold"), "thread");
        QCOMPARE(threads.size(), 101);
        QCOMPARE(QSet(threads.begin(), threads.end()).size(), 3);
        QCOMPARE(valuesOf(launchesOf("threshold"), "origin").count("memory"), 100);
        QCOMPARE(valuesOf(recordLines(m_record), "device_ms").count(""), 1);
    }

    void childrenAreRecordedHoweverTheyStartAndEnd() {
        QCOMPARE(runWatch(m_recording, watchedCommand({"children"})).status, 0);
        const QStringList processes = valuesOf(launchesOf("threshold"), "process");
        QCOMPARE(processes.size(), 4);
        QCOMPARE(QSet(processes.begin(), processes.end()).size(), 3);
        QCOMPARE(valuesOf(launchesOf("threshold"), "device_ms").count(""), 0);
    }

    void aCrashKeepsTheLastLaunch() {
        const Finished run = runWatch(m_recording, watchedCommand({"crash"}));
        QCOMPARE(run.status, 128 + SIGABRT);
        VERIFY_CONTAINS(run.err, "was ended by signal 6");
        QCOMPARE(launchesOf("threshold").size(), 2);
        QCOMPARE(launchesOf("threshold").last()["arguments"][8]["value"], 77);
    }

    void aFailedBuildShowsItsLog() {
        const QString summary = runWatch(m_recording, watchedCommand({"broken"})).err.section("umatscope: ", 1);
        VERIFY_CONTAINS(summary, "failed with CL_BUILD_PROGRAM_FAILURE");
        VERIFY_CONTAINS(summary, "no_such_name");
        QCOMPARE(recordLines(m_record, "build").first()["error"], "CL_BUILD_PROGRAM_FAILURE");
    }

    void plainOpenClHasItsArgumentsAndRoundTrips() {
        const Finished run = runWatch(m_recording, watchedCommand({"plain", "arbnarbnapf"}));
        QCOMPARE(run.out, runAlone(watchedCommand({"plain", "ap"})).out);
        VERIFY_CONTAINS(run.err, "download brings down an image of 16.0 KiB, and line");
        const QList<QJsonObject> rows = runUmatscope({"summary", m_record, "--json"}).rows();
        const auto trip =
            std::ranges::find_if(rows, [](const QJsonObject& row) { return row["finding"] == "round-trip"; });
        QVERIFY(trip != rows.end());
        QCOMPARE(trip->value("count"), 2);
        QCOMPARE(run.err.count("brings down"), 1);
        VERIFY_CONTAINS(run.err, "The launch of b failed once with CL_INVALID_WORK_GROUP_SIZE");
        QCOMPARE(recordLines(m_record, "upload").first()["how"], "creation");
        const QJsonObject launch = launchesOf("a").first();
        QVERIFY(launch["function"].isNull());
        QCOMPARE(launch["global"], QJsonArray({4096}));
        QCOMPARE(launch["local"], QJsonArray({64}));
        QCOMPARE(QJsonDocument(launch["arguments"].toArray()).toJson(QJsonDocument::Compact),
                 R"([{"buffer":1,"bytes":16384,"name":"data"},{"name":"gain","value":1.5},{"name":"bias","value":-3},)"
                 R"({"local":256,"name":"scratch"}])");
        QCOMPARE(launchesOf("b").first()["arguments"][1]["hex"], "0100000002000000");
    }

    void ourOwnProgramAgreesWithItsWatcher() {
        const Finished run = runWatch(m_recording, {umatscopePath(), "run", ":/samples/coins.png", "--repeat", "2",
                                                    "--json", "--cache-dir", m_scratch.path("ours")});
        const QList<QJsonObject> launches = launchesOf("threshold");
        QCOMPARE(launches.size(), 2);
        for (const int row : {0, 1}) {
            QCOMPARE(launches[row]["origin"], run.at("program.origin", row));
            QCOMPARE(launches[row]["global"], run.at("launch.global", row));
            QCOMPARE(launches[row]["local"], run.at("launch.local", row));
        }
    }

    void silenceGetsItsCauses() {
        const QString none = runWatch({}, {"true"}).err;
        VERIFY_CONTAINS(none, "layer was never loaded");
        VERIFY_CONTAINS(none, "loader has no layers");
        const QString unused = runWatch({}, {umatscopePath(), "devices"}).err;
        QStringList withoutDevice = watchedCommand({"sample"});
        withoutDevice[1] = "OPENCV_OPENCL_DEVICE=no such platform::";
        VERIFY_CONTAINS(runWatch({}, withoutDevice).err, "OPENCV_OPENCL_DEVICE=:CPU:0");
        VERIFY_CONTAINS(unused, "layer was loaded, and the program made no OpenCL call");
    }

    void theLayerServesLoadersThatPassProperties() {
        const QString folder = QCoreApplication::applicationDirPath();
        QLibrary layer(folder + (QFile::exists(folder + '/' + thisSystem.layerFile) ? "/" : "/../lib/umatscope/") +
                       thisSystem.layerFile);
        const auto begin = reinterpret_cast<cl_int (*)(cl_uint, const void*, cl_uint*, void***, const cl_ulong*)>(
            layer.resolve("clInitLayerWithProperties"));
        const auto end = reinterpret_cast<cl_int (*)()>(layer.resolve("clDeinitLayer"));
        QVERIFY(begin != nullptr && end != nullptr);
        const std::array<void*, 2> below{&layer, this};
        cl_uint entries = 0;
        void** table = nullptr;
        QCOMPARE(begin(below.size(), static_cast<const void*>(below.data()), &entries, &table, nullptr), CL_SUCCESS);
        QVERIFY(std::ranges::equal(std::span(table, entries), below));
        QCOMPARE(end(), CL_SUCCESS);
    }

    void streamsStatusAndWordsAreUnchanged() {
        QProcess process;
        start(process, umatscopePath(),
              {"watch", "--", "sh", "-c", R"(cat; printf '[%s]' "$@" "$OPENCL_LAYERS"; echo own >&2; exit 42)", "sh",
               "", "$HOME; *", "--json", "--"},
              {"OPENCL_LAYERS=/theirs/a.so:/theirs/b.so"});
        process.write("input");
        process.closeWriteChannel();
        const Finished run = finish(process);
        QCOMPARE(run.status, 42);
        QCOMPARE(run.out.section(":/", 0, 1), "input[][$HOME; *][--json][--][/theirs/a.so:/theirs/b.so");
        QVERIFY(run.err.startsWith("own\numatscope: sh ended with status 42"));
        const QStringList masks{"grep", "^Sig[BI]", "/proc/self/status"};
        // Signals 32 and 33 are the C library's own, which it sets as it likes.
        const auto withoutOwn = [](QString text) { return text.replace("\t000000018", "\t000000000"); };
        QCOMPARE(withoutOwn(runWatch({}, masks).out), withoutOwn(runAlone(masks).out));
    }

    void aSignalReachesTheProgram() {
        const Finished run = runWatch({}, {"sh", "-c", "trap 'exit 9' TERM; kill $PPID; while :; do sleep 0.05; done"});
        QCOMPARE(run.status, 9);
    }

    void aSignalToTheGroupArrivesOnce() {
        const QString script = "trap 'echo got' USR1; kill -USR1 0; for i in 1 2 3 4 5 6; do sleep 0.05; done";
        QCOMPARE(runProgram("setsid", {"--wait", umatscopePath(), "watch", "--", "sh", "-c", script}).out, "got\n");
    }

    void aProgramThatCannotStartLeavesTheOldRecord() {
        const QByteArray old = contentOf(dataPath("stored/v1/record.jsonl"));
        m_scratch.write("record.jsonl", old);
        const Finished run = runWatch(m_recording, {"no such program; true"});
        QCOMPARE(run.status, 127);
        VERIFY_CONTAINS(run.err, "cannot start no such program; true: No such file");
        QCOMPARE(runWatch(m_recording, {"cat", m_record}).status, 1);
        QCOMPARE(contentOf(m_record), old);
        const Finished unwritable = runWatch({"--record", m_scratch.path("no/folder")}, {"echo", "ran"});
        QCOMPARE(unwritable.status, 1);
        QCOMPARE(unwritable.out, "");
        for (const QStringList& wrong :
             {QStringList{"watch"}, {"watch", "true"}, {"watch", "--"}, {"watch", "--k", "1", "--", "true"}})
            QCOMPARE(runUmatscope(wrong).status, 2);
    }

    void aFullDiskOrAFileLimitLeavesTheProgramAlone() {
        const QString alone = runAlone(watchedCommand({"sample"})).out;
        const Finished full = runWatch({"--record", "/dev/full"}, watchedCommand({"sample"}));
        QCOMPARE(full.out, alone);
        VERIFY_CONTAINS(full.err, "ends early: No space left");
        const Finished limited =
            runUmatscopeAfter("ulimit -f 8000", QStringList{"watch", "--"} + watchedCommand({"sample"}));
        QCOMPARE(limited.out, alone);
        VERIFY_CONTAINS(limited.err, "1 of the processes could not be recorded");
    }

    void aStalledWatcherLosesCallsAndSaysSo() {
        const Finished run = runWatch({}, QStringList{"sh", "-c", R"(kill -STOP $PPID; "$@"; kill -CONT $PPID)", "sh"} +
                                              watchedCommand({"plain", "m"}));
        QCOMPARE(run.status, 0);
        const int kept = QRegularExpression(R"((\d+) launches)").match(run.err).captured(1).toInt();
        const int lost = QRegularExpression(R"(lacks (\d+) calls)").match(run.err).captured(1).toInt();
        QCOMPARE_GT(lost, 0);
        QCOMPARE(kept + lost, 100'000);
    }

    void nothingIsLeftInTheTemporaryFolder() {
        QVERIFY(QDir().mkpath(m_scratch.path("tmp")));
        QCOMPARE(runWatch({"--empty-cache"}, watchedCommand({"crash"}), {"TMPDIR=" + m_scratch.path("tmp")}).status,
                 134);
        QCOMPARE(QDir(m_scratch.path("tmp")).entryList({"umatscope*"}), QStringList());
    }
};

REGISTER_SUITE(WatchTest);

} // namespace umatscope::test

#include "WatchTest.moc"
