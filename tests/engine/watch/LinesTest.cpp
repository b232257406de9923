#include "engine/watch/Summary.h"
#include "engine/watch/profile/Frames.h"
#include "engine/watch/record/RecordFile.h"
#include "engine/watch/snapshot/SnapshotFile.h"
#include "gui/core/Format.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace umatscope::test {

class LinesTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;
    const QString m_record = m_scratch.path("record.jsonl");
    const QStringList m_recording{"--record", m_record};

    static QString program(const QString& name) { return dataPath("programs/" + name); }

    static Finished runAlone(QStringList command, const QStringList& environment = {}) {
        const QString first = command.takeFirst();
        return runProgram(first, command, environment);
    }

    /// Such as "12 cpu-fallback", sorted. It leaves out those that depend on the device's speed and caches.
    QStringList findings() const {
        QStringList found;
        for (const QJsonObject& row : summaryRows("finding", {m_record})) {
            if (!QStringList{"first-call", "hot-kernel", "slower-than-mat", "faster-call"}.contains(
                    row["finding"].toString()))
                found << QString("%1 %2").arg(row["line"].toInt()).arg(row["finding"].toString());
        }
        found.sort();
        return found;
    }

    static int lineWith(const QString& file, const QString& words) {
        const QString text = contentOf(file);
        return static_cast<int>(text.left(text.indexOf(words)).count('\n')) + 1;
    }

    /// A record of one thread, from the keys that differ between its lines.
    static std::unique_ptr<Summary> summaryOf(const QStringList& lines) {
        auto summary = std::make_unique<Summary>();
        RecordParser parser;
        for (const QString& line : lines)
            parser.feed(R"({"format":1,"process":1,"origin":"memory","kernel":"k",)" + line.toStdString() + "}\n",
                        [&](const Event& event) { summary->add(event); });
        summary->finish();
        return summary;
    }

private slots:
    void eachFaultIsFoundOnItsLineAndASoundLoopHasNone() {
        const Finished faulty = runWatch(m_recording, pythonCommand({program("faulty.py")}));
        QCOMPARE(faulty.status, 0);
        QStringList expected;
        for (int line = 1; const QString& text : QString(contentOf(program("faulty.py"))).split('\n')) {
            if (text.contains("  # "))
                expected << QString("%1 %2").arg(line).arg(text.section("  # ", 1));
            ++line;
        }
        // OpenCV 5 copies the source of a warp in place, so there the line has no fault.
        const bool warpsInPlace =
            runAlone(pythonCommand({"-c", "import cv2; print(cv2.getVersionMajor())"})).out.toInt() < 5;
        if (!warpsInPlace)
            expected.removeIf([](const QString& finding) { return finding.endsWith("in-place"); });
        expected.sort();
        QCOMPARE(findings().join(", "), expected.join(", "));
        QCOMPARE(summaryRows("frames", {m_record}).at(0)["count"], 24);
        QList<QJsonObject> ranked = summaryRows("finding", {m_record});
        while (ranked.last()["differing_samples"].toInt() > 0)
            ranked.removeLast();
        QCOMPARE(ranked.first()["finding"] == "in-place", warpsInPlace);
        QVERIFY(std::ranges::is_sorted(ranked.mid(warpsInPlace ? 1 : 0), std::greater(),
                                       [](const QJsonObject& row) { return row["ms"].toDouble(); }));
        for (const QJsonObject& event : recordLines(m_record))
            QVERIFY(event["file"] == program("faulty.py") && event["line"].toInt() > 0);

        QCOMPARE(runWatch(m_recording, pythonCommand({program("sound.py")})).out, faulty.out);
        QCOMPARE(findings(), QStringList());
    }

    void forkedWorkersRunAndAreWatched() {
        const Finished run = runWatch(m_recording, pythonCommand({program("pool.py")}));
        QCOMPARE(run.out, "[3200, 1600]\n");
        QList<QJsonObject> launches = recordLines(m_record, "launch");
        launches.removeIf([](const QJsonObject& launch) { return launch["function"] != "cv2.threshold"; });
        QCOMPARE(launches.size(), 2);
    }

    void growingMemoryIsFoundOnItsLineAlsoWithABufferPool() {
        runWatch(m_recording + QStringList{"--no-trials"}, pythonCommand({program("faulty.py")}),
                 {"OPENCV_OPENCL_BUFFERPOOL_LIMIT=100000000"});
        QCOMPARE(findings().filter("memory-growth"),
                 QStringList{QString("%1 memory-growth").arg(lineWith(program("faulty.py"), "memory-growth"))});
    }

    void theProgramBehavesAsItDoesAlone() {
        const QStringList own{"PYTHONPATH=" + QFileInfo(m_scratch.write("sitecustomize.py", "MARK = 'theirs'")).path()};
        const Finished alone = runAlone(pythonCommand({program("habits.py")}), own);
        VERIFY_CONTAINS(alone.out, "theirs []");
        const Finished watched = runWatch(m_recording, pythonCommand({program("habits.py")}), own);
        QCOMPARE(watched.out, alone.out);
        QCOMPARE(watched.status, 1);
        VERIFY_CONTAINS(watched.err, alone.err.mid(alone.err.indexOf("Traceback")) + "umatscope: ");

        const QJsonObject launch = recordLines(m_record, "launch").at(0);
        QCOMPARE(launch["function"], "cv2.threshold");
        QCOMPARE(launch["line"], lineWith(program("habits.py"), "in a thread"));
        QMap<int, QJsonValue> shapes;
        for (const QJsonObject& call : recordLines(m_record, "call"))
            shapes[call["line"].toInt()] = call["shapes"];
        QCOMPARE(shapes[launch["line"].toInt()], QJsonArray{"UMat 64x64 u8"});
        QCOMPARE(shapes[lineWith(program("habits.py"), "on a Mat")], QJsonArray{"Mat 64x64 u8"});

        // The hook cannot load the layer here, and has to leave the program alone.
        const Finished broken = runWatch(
            {}, QStringList{"env", "UMATSCOPE_WATCH_LAYER=/nothing"} + pythonCommand({program("habits.py")}), own);
        QCOMPARE(broken.out, alone.out);
        VERIFY_CONTAINS(broken.err, alone.err.mid(alone.err.indexOf("Traceback")) + "umatscope: ");
    }

    void aLibrarysCallBelongsToTheUsersLine() {
        QVERIFY(QDir().mkpath(m_scratch.path("site-packages")));
        m_scratch.write("site-packages/helper.py",
                        "import cv2\ndef weights():\n    return cv2.getGaussianKernel(3, 0)\n");
        const QString script = m_scratch.write("<b>größe \".py", "import helper\n\nhelper.weights()\n");
        const Finished run =
            runWatch(m_recording, pythonCommand({script}), {"PYTHONPATH=" + m_scratch.path("site-packages")});
        const QJsonObject call = recordLines(m_record).at(0);
        QCOMPARE(call["file"], script);
        QCOMPARE(call["line"], 3);
        QCOMPARE(call["code"], "helper.weights()");
        VERIFY_CONTAINS(run.err, "since OpenCV was given no UMat");
        VERIFY_CONTAINS(
            runWatch({}, {"env", "OPENCV_OPENCL_DEVICE=disabled", pythonCommand({}).last(), program("ramp.py")}).err,
            "since OpenCV has no device");
    }

    void compiledCodeHasLinesFromItsDebugInformation() {
        runWatch(m_recording, watchedCommand({"sizes"}));
        QCOMPARE(summaryRows("frames", {m_record}).at(0)["count"], 3);
        QMap<QString, QString> code;
        for (const QJsonObject& event : recordLines(m_record)) {
            QVERIFY(event["file"].toString().endsWith("tests/watched/Watched.cpp"));
            code[event["function"].toString()] += event["code"].toString();
        }
        VERIFY_CONTAINS(code["cv::adaptiveThreshold"], "cv::adaptiveThreshold(steps[1]");
        VERIFY_CONTAINS(code["cv::Mat::copyTo"], "image.copyTo(onDevice);");

        // These launches lie behind OpenCL's C++ headers.
        runWatch(m_recording, watchedCommand({"plain", "b"}));
        VERIFY_CONTAINS(recordLines(m_record, "launch").at(0)["code"].toString(), "b(sized(64), buffer");

        QStringList stripped = watchedCommand({"sample"});
        QCOMPARE(runProgram("strip", {"--strip-debug", "-o", m_scratch.path("stripped"), stripped[2]}).status, 0);
        stripped[2] = m_scratch.path("stripped");
        // In a bundle, it finds its libraries beside its own folder.
        stripped.insert(1, "LD_LIBRARY_PATH=" + QCoreApplication::applicationDirPath() + "/../lib");
        QCOMPARE(runWatch(m_recording, stripped).status, 0);
        const QJsonObject launch = recordLines(m_record, "launch").at(0);
        QVERIFY(launch["file"].isNull() && launch["line"].isNull());
        VERIFY_CONTAINS(launch["caller"].toString(), "sample");
    }

    void leaksAreFindings() {
        runWatch(m_recording, watchedCommand({"plain", QString(20, 'q')}));
        QCOMPARE(findings().filter("queue-churn").size(), 1);
        runWatch(m_recording, watchedCommand({"plain", QString(20, 'l')}));
        QCOMPARE(findings().filter("memory-growth").size(), 1);
        VERIFY_CONTAINS(runWatch({}, watchedCommand({"short-threads"})).err, "ran in 70 new threads");
    }

    void aWaitIsChargedToTheKernelAndThePartsAddUp() {
        QStringList lines;
        for (const int start : {0, 100, 200})
            lines
                << QString(
                       R"("event":"launch","function":"cv::slow","call":%1,"start_ms":%2,"ms":1,"device_start_ms":%3,"device_ms":40)")
                       .arg(start + 1)
                       .arg(start)
                       .arg(start + 10)
                << QString(
                       R"("event":"download","function":"cv::UMat::copyTo","call":%1,"start_ms":%2,"ms":32,"device_start_ms":%3,"device_ms":2)")
                       .arg(start + 2)
                       .arg(start + 20)
                       .arg(start + 50);
        const std::unique_ptr<Summary> summary = summaryOf(lines);
        QCOMPARE(summary->profile().lines().at(0).hostMs, 3 * 31);
        QCOMPARE(summary->profile().lines().at(1).hostMs, 3 * 2);
        const Frames frames(summary->profile());
        QCOMPARE(frames.all.size(), 3U);
        QCOMPARE(frames.all[1].ms, 100);
        QCOMPARE(frames.all[1].gapMs, 100 - 31 - 2);

        const std::unique_ptr<Summary> compiling = summaryOf(
            {R"("event":"launch","function":"cv::f","call":1,"start_ms":0,"ms":1,"device_start_ms":300,"device_ms":2,)"
             R"("driver_compile_ms":299,"wait_start_ms":2,"wait_ms":301)",
             R"("event":"call","function":"finish","call":2,"start_ms":1.5,"ms":302)"});
        QCOMPARE(compiling->profile().lines().at(0).compileMs, 299);
        QCOMPARE(compiling->profile().lines().at(0).deviceMs, 2);
        QCOMPARE(compiling->profile().lines().at(1).hostMs, 2);
    }

    void aSecondInputIsNoRoundTrip() {
        const QString script = m_scratch.write(
            "stereo.py", "import cv2, numpy\nleft, right = numpy.ones((2, 99, 99), 'u1')\nfor _ in range(5):\n"
                         "    one = cv2.bitwise_not(cv2.UMat(left)).get()\n"
                         "    two = cv2.bitwise_not(cv2.UMat(right)).get()\n");
        runWatch(m_recording, pythonCommand({script}));
        QCOMPARE(findings(), QStringList());
        QCOMPARE(summaryRows("frames", {m_record}).at(0)["count"], 5);
    }

    void againstMatFindsOtherPixelsAndChangesNothing() {
        const QStringList command = pythonCommand({program("faulty.py")});
        QCOMPARE(runWatch(m_recording + QStringList{"--against-mat"}, command).out, runAlone(command).out);
        const QStringList differing = findings().filter("differs-from-mat");
        VERIFY_CONTAINS(differing.join('\n'), QString("%1 differs").arg(lineWith(program("faulty.py"), "warpAffine")));
        QVERIFY(!differing.contains(QString("%1 differs-from-mat").arg(lineWith(program("faulty.py"), "bitwise_not"))));
        for (const QJsonObject& line : summaryRows("line", {m_record})) {
            const bool isRepeated = line["function"].isString() &&
                                    !line["function"].toString().contains(QRegularExpression("UMat|getRotation"));
            QCOMPARE(line["mat_ms"].toDouble() > 0, isRepeated);
            // Our own downloads are no part of the record.
            QVERIFY(line["function"] != "cv2.bitwise_not" || line["moved_bytes"] == 0);
        }
    }

    void twoRecordsAreComparedAlthoughLinesHaveMoved() {
        const QString start = "import cv2, numpy\nimage = numpy.ones((9, 9), 'u1')\n";
        const QString first = m_scratch.path("first.jsonl");
        runWatch({"--record", first},
                 pythonCommand({m_scratch.write(
                     "a.py",
                     (start + "cv2.blur(image, (3, 3))\ncv2.blur(image, (5, 5))\ncv2.erode(image, None)").toUtf8())}));
        runWatch(
            m_recording,
            pythonCommand({m_scratch.write(
                "a.py",
                (start + "\ncv2.dilate(image, None)\ncv2.blur(image, (5, 5))\ncv2.blur(image, (7, 7))").toUtf8())}));
        QMap<int, int> earlier;
        for (const QJsonObject& line : summaryRows("line", {first, m_record}))
            earlier[line["line"].toInt()] = line["before"]["line"].toInt();
        QCOMPARE(earlier, (QMap<int, int>{{0, 5}, {4, 0}, {5, 4}, {6, 3}}));
        VERIFY_CONTAINS(runUmatscope({"summary", first, m_record}).out, QRegularExpression("cv2.erode +0 +gone"));
    }

    void aSnapshotHoldsTheImagesOfItsFrame() {
        const QString file = m_scratch.path("third.umssnapshot");
        const QStringList command = pythonCommand({program("ramp.py")});
        QCOMPARE(runWatch({"--snapshot", "3=" + file}, command).out, runAlone(command).out);
        for (const QString& path : {file, dataPath("stored/v1/frame.umssnapshot")}) {
            const Snapshot snapshot = readSnapshot(toPath(path));
            QCOMPARE(snapshot.frame, 3U);
            // Each of three calls has an input and an output, and countNonZero runs three times.
            QCOMPARE(snapshot.pictures.size(), 9U);
            QCOMPARE(imageOf(snapshot.pictures[0]).source().image.pixel(10, 5), (std::vector<double>{0, 0, 30}));
            VERIFY_SAME_PIXELS(imageOf(snapshot.pictures[5]).source().image,
                               makeImage(64, 48, Depth::U8, [](int x, int) { return 3 * x > 60 ? 255 : 0; }));
            VERIFY_CONTAINS(qs(snapshot.record), "cv2.extractChannel");
        }
        const QByteArray whole = contentOf(file);
        VERIFY_CONTAINS(runWatch({"--snapshot", "5=" + file}, command).err,
                        "Frame 5 was not saved: the program ran 4 frames");
        QCOMPARE(contentOf(file), whole);
        VERIFY_CONTAINS(errorOf([&] { readSnapshot(toPath(m_scratch.write("cut", whole.chopped(9)))); }),
                        "it is cut short");
        QCOMPARE(runWatch({"--snapshot", "1=" + m_scratch.save("image.png", randomImage({4, 4}))}, {"echo", "ran"}).out,
                 "");
        for (const char* wrong : {"0=f", "f", "1="})
            QCOMPARE(runWatch({"--snapshot", wrong}, {"true"}).status, 2);
    }

    void aSnapshotOfCompiledCodeHasTheBuffersWithALayout() {
        const QString file = m_scratch.path("second.umssnapshot");
        QCOMPARE(runWatch({"--snapshot", "2=" + file}, watchedCommand({"sizes"})).out,
                 runAlone(watchedCommand({"sizes"})).out);
        const Snapshot snapshot = readSnapshot(toPath(file));
        QCOMPARE(imageOf(snapshot.pictures.at(0)).source().image.shape(), (Shape{640, 480, 3}));
        QCOMPARE(imageOf(snapshot.pictures.at(1)).source().image.shape(), (Shape{640, 480}));
        // The third frame has another size.
        for (const CallPicture& picture : snapshot.pictures)
            QCOMPARE_LT(picture.height, 500U);
    }

    void theRecordAndTheTraceGoToStandardOutput() {
        const Finished run = runWatch({"--record", "-"}, watchedCommand({"plain", "a"}));
        QCOMPARE(run.rows().last()["kernel"], "a");
        QVERIFY(!QFile::exists("-"));
        const Finished trace = runUmatscope({"summary", dataPath("stored/v1/record.jsonl"), "--trace", "/dev/stdout"});
        QVERIFY(!QJsonDocument::fromJson(trace.out.toUtf8())["traceEvents"].toArray().isEmpty());
        VERIFY_CONTAINS(trace.err, "1 build");
    }
};

REGISTER_SUITE(LinesTest);

} // namespace umatscope::test

#include "LinesTest.moc"
