#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

#include <QFile>
#include <QJsonArray>

namespace umatscope::test {

class TrialsTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;
    const QString m_record = m_scratch.path("record.jsonl");
    const QStringList m_recording{"--record", m_record};

    /// Each contour is a UMat of its own, which costs many times what the search does on any device.
    const QByteArray m_contours = "import cv2, numpy\n"
                                  "dots = numpy.zeros((300, 400), 'u1')\n"
                                  "dots[5::10, 5::10] = 255\n"
                                  "for number in range(5):\n"
                                  "    mask = cv2.UMat(numpy.roll(dots, number, 1)); word = 'secret'  # private\n"
                                  "    found = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]\n"
                                  "    print(len(found), cv2.boundingRect(found[0]))\n";

    QList<QJsonObject> findings(const QString& kind) const {
        QList<QJsonObject> rows = summaryRows("finding", {m_record});
        rows.removeIf([&](const QJsonObject& row) { return row["finding"] != kind; });
        return rows;
    }

    QList<QJsonObject> tried() const {
        QList<QJsonObject> rows = summaryRows("finding", {m_record});
        rows.removeIf([](const QJsonObject& row) { return !row["tried"].toBool(); });
        return rows;
    }

    /// Makes the finding's edit as a user would, and gives the edited program.
    QString followed(const QJsonObject& finding, const QByteArray& source) const {
        QList<QByteArray> lines = source.split('\n');
        for (const QJsonValue edit : finding["edits"].toArray()) {
            QByteArray& line = lines[edit["line"].toInt() - 1];
            line = line.first(line.size() - line.trimmed().size()) + edit["text"].toString().toUtf8();
        }
        return m_scratch.write("followed.py", lines.join('\n'));
    }

    /// A program whose trials run that shell command, in place of Python with the script and the folder as $2 and $3.
    QString withOtherTrials(const QByteArray& source, const QString& command) const {
        const QString python = m_scratch.write("python-for-trials", "#!/bin/sh\n" + command.toUtf8());
        QFile::setPermissions(python, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        return m_scratch.write("other.py", "import sys; sys.executable = '" + python.toUtf8() + "'\n" + source);
    }

private slots:
    void timeOutsideOpenCvIsNamed() {
        const QString script =
            m_scratch.write("own.py", "import cv2, numpy, time\nfor _ in range(6):\n"
                                      "    cv2.flip(numpy.zeros((9, 9), 'u1'), 0)\n    time.sleep(0.05)\n"
                                      "    cv2.blur(numpy.zeros((9, 9), 'u1'), (3, 3))\n");
        VERIFY_CONTAINS(runWatch({}, pythonCommand({script})).err,
                        "own code between own.py:3 and its next call of cv2 takes");
    }

    void aTriedEditKeepsTheOutputAndEndsItsFinding() {
        const Finished before = runWatch(m_recording, pythonCommand({m_scratch.write("a.py", m_contours)}));
        const QJsonObject finding = tried().value(0);
        QCOMPARE(finding["finding"], "cpu-fallback");
        QCOMPARE(finding["line"], 6);
        QCOMPARE(finding["differing_samples"], 0);
        QCOMPARE(finding["code"], "mask = numpy.roll(dots, number, 1); word = '…'");
        QCOMPARE_GT(finding["saves_ms"].toDouble(), 0);
        VERIFY_CONTAINS(before.err, "\n        5  mask = numpy.roll(dots, number, 1)");
        QVERIFY(!contentOf(m_record).contains("secret") && !contentOf(m_record).contains("private"));

        QCOMPARE(runWatch(m_recording, pythonCommand({followed(finding, m_contours)})).out, before.out);
        QCOMPARE(summaryRows("finding", {m_record}), QList<QJsonObject>());
    }

#ifndef UMATSCOPE_SANITIZED
    // A Python without sanitizers cannot load a library that has them.
    void aNumPyProgramGetsTheImport() {
        const QByteArray source = "import numpy, cv2 as cv\n"
                                  "from helpers import *\n"
                                  "noise = numpy.random.default_rng(1).integers(0, 255, (1200, 1600), 'u1')\n"
                                  "for number in range(4):\n"
                                  "    part = cv.flip(noise[number:], 0)\n"
                                  "    print([cv.medianBlur(part, size).sum() for size in (3, 7)])\n";
        m_scratch.write("helpers.py", "import cv2 as cv");
        const Finished before = runWatch(m_recording, pythonCommand({m_scratch.write("b.py", source)}));
        const QJsonObject finding = tried().value(0);
        QCOMPARE(finding["finding"], "faster-call");
        QCOMPARE(finding["differing_samples"], 0);
        VERIFY_CONTAINS(finding["code"].toString(), "import numpy, umatscope.cv2 as cv");
        const QString folder = finding["remedy"].toString().section(" so add ", 1).section(" to PYTHONPATH", 0, 0);
        QCOMPARE(runWatch(m_recording, pythonCommand({followed(finding, source)}), {"PYTHONPATH=" + folder}).out,
                 before.out);
        QVERIFY(!recordLines(m_record, "launch").isEmpty());
        for (const QJsonObject& next : tried())
            QVERIFY(!next["code"].toString().contains("import"));

        const Finished found = runWatch({}, pythonCommand({m_scratch.path("b.py")}), {"PYTHONPATH=" + folder});
        VERIFY_CONTAINS(found.err, "umatscope.cv2 as cv");
        QVERIFY(!found.err.contains("lacks the package"));
    }
#endif

    void everyEditThatCouldBeOfferedKeepsTheOutput() {
        const QString report = m_scratch.path("report");
        const QString command = QString(R"(exec '%1' '%2' "$2" "$3" >'%3' 2>&1)")
                                    .arg(pythonCommand({}).last(), dataPath("programs/every-edit.py"), report);
        QCOMPARE(
            runWatch({}, pythonCommand({withOtherTrials(contentOf(dataPath("programs/flows.py")), command)})).status,
            0);
        VERIFY_CONTAINS(contentOf(report), QRegularExpression(R"(\A([3-9]\d|\d{3}) edits\n\z)"));
    }

    void trialsThatFailOrAreLeftOutSaySo() {
        const QString program = withOtherTrials(m_contours, "kill -SEGV $$");
        const Finished crashed = runWatch(m_recording, pythonCommand({program}));
        QCOMPARE(crashed.status, 0);
        VERIFY_CONTAINS(crashed.err, "The trials failed: their process was ended by signal 11");
        QCOMPARE(findings("cpu-fallback").value(0)["remedy"], "No remedy was tried.");

        const Finished without = runWatch(m_recording + QStringList{"--no-trials"}, pythonCommand({program}));
        QVERIFY(!without.err.contains("The trials"));
        QCOMPARE(recordLines(m_record, "trial").size(), 0);
        QCOMPARE(runWatch({"--no-trials", "--against-mat"}, {"true"}).status, 2);
    }

    void aFormThatCrashesIsLeftOut() {
        // The first start leaves the mark of an attempt, as a crash in it does.
        const QString command =
            QString(R"(mkdir "$3/attempts" && echo 4000 >"$3/attempts/0-True" && kill -SEGV $$; exec '%1' "$@")")
                .arg(pythonCommand({}).last());
        runWatch(m_recording, pythonCommand({withOtherTrials(m_contours, command)}));
        QCOMPARE(tried().value(0)["finding"], "cpu-fallback");
    }

    void blankFramesAreNamed() {
        const QString script = m_scratch.write("f.py", "import cv2, numpy\n"
                                                       "for number in range(4):\n"
                                                       "    cv2.UMat(numpy.zeros((2000, 2000), 'u1')).get()\n");
        runWatch(m_recording, pythonCommand({script}));
        VERIFY_CONTAINS(tried().value(0)["remedy"].toString(), "Those frames were blank, so others may differ.");
    }

    void aSourceThatHasChangedGetsNoEdit() {
        runWatch(m_recording, pythonCommand({m_scratch.write("c.py", m_contours + "open(__file__, 'a').write('#')")}));
        QCOMPARE(findings("cpu-fallback").size(), 1);
        QCOMPARE(tried(), QList<QJsonObject>());
    }

    void aCallThatCouldGetNoEditIsNotCalledTried() {
        const QString script = m_scratch.write("e.py", "import cv2, numpy\n"
                                                       "whole = cv2.UMat(numpy.ones((600, 600), 'u1'))\n"
                                                       "for number in range(4):\n"
                                                       "    cv2.medianBlur(cv2.UMat(whole, (9, 590), (9, 590)), 9)\n");
        VERIFY_CONTAINS(runWatch(m_recording, pythonCommand({script})).err,
                        QRegularExpression("e.py:4 takes \\d+ % of a frame, and was not tried"));
        QCOMPARE(tried(), QList<QJsonObject>());
    }

    void whatWasNotComparedIsListed() {
        const QString script =
            m_scratch.write("d.py", "import cv2, numpy\n"
                                    "whole = cv2.UMat(numpy.random.default_rng(1).integers(0, 255, (99, 99), 'u1'))\n"
                                    "cv2.dilate(cv2.UMat(whole, (10, 74), (10, 74)), None)\n"
                                    "cv2.randu(whole, 0, 9)\n");
        runWatch(m_recording + QStringList{"--against-mat"}, pythonCommand({script}));
        QCOMPARE(findings("differs-from-mat"), QList<QJsonObject>());
        QCOMPARE(recordLines(m_record, "trial").value(0)["function"], "cv2.dilate");
        QCOMPARE(findings("not-compared").size(), 1);
        QCOMPARE(findings("not-compared").value(0)["function"], "cv2.randu");
    }

    void aStoredRecordKeepsItsTrials() {
        const QString stored = dataPath("stored/v1/record-trials.jsonl");
        const QList<QJsonObject> rows = summaryRows("finding", {stored});
        QCOMPARE(rows.value(0)["code"], "mask = numpy.roll(dots, number, 1)");
        QCOMPARE(runUmatscope({"summary", stored, "--trace", m_scratch.path("trace.json")}).status, 0);
        const QByteArray damaged = contentOf(stored).replace(R"("saves_ms":)", R"("saves_ms":"much","was":)");
        VERIFY_CONTAINS(runUmatscope({"summary", m_scratch.write("damaged.jsonl", damaged)}).err,
                        "its trial is damaged");
    }

    void aComparisonOnTheLineOfItsCallStillCounts() {
        const QString record = m_scratch.write(
            "old.jsonl",
            R"({"format":1,"event":"call","process":1,"thread":1,"start_ms":0,"ms":2,"function":"cv2.blur",)"
            R"("file":"a.py","line":3,"call":1,"mat_ms":0.5,"samples":9,"differing_samples":4,"largest_difference":2})"
            "\n");
        QCOMPARE(summaryRows("line", {record}).value(0)["mat_ms"], 0.5);
        VERIFY_CONTAINS(summaryRows("finding", {record}).value(0)["text"].toString(),
                        "4 of 9 samples differ, by up to 2.");
    }
};

REGISTER_SUITE(TrialsTest);

} // namespace umatscope::test

#include "TrialsTest.moc"
