#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

#include <QJsonDocument>

namespace umatscope::test {

class CausesTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;
    const QString m_record = m_scratch.path("record.jsonl");
    const QStringList m_recording{"--record", m_record};

    /// By their lines, without those that every first run has.
    QMap<int, QJsonObject> findings() const {
        QMap<int, QJsonObject> found;
        for (const QJsonObject& row : summaryRows("finding", {m_record})) {
            if (row["finding"] != "first-call")
                found[row["line"].toInt()] = row;
        }
        return found;
    }

private slots:
    void aFallbackHasTheCauseThatItsArgumentsShow() {
        const QString program = dataPath("programs/causes.py");
        QCOMPARE(runWatch(m_recording, pythonCommand({program})).status, 0);
        QMap<int, QJsonObject> found = findings();
        for (int line = 1; const QString& text : QString(contentOf(program)).split('\n')) {
            if (text.contains("  # "))
                VERIFY_CONTAINS(found.take(line)["text"].toString(), text.section("  # ", 1));
            ++line;
        }
        QCOMPARE(found.keys(), QList<int>());
    }

    void compiledCodeHasItsCausesAndOnlyExactRemedies() {
        QCOMPARE(runWatch(m_recording, watchedCommand({"detours"})).status, 0);
        QStringList found;
        for (const QJsonObject& row : findings()) {
            QCOMPARE(row["tried"], false);
            if (row["finding"] != "hot-kernel")
                found << row["text"].toString().section(". ", 1) + ' ' + row["remedy"].toString();
        }
        const QString isMat = "Its result is a Mat, and OpenCV takes a kernel only where the result is a UMat. ";
        // The mapping that only reads gets no finding, and the last text is that of the one that writes.
        QCOMPARE(found, (QStringList{isMat + "Untried: Declare the result as a cv::UMat.",
                                     isMat + "No remedy was tried.", "THRESH_OTSU has no kernel. No remedy was tried.",
                                     "The cause is unknown. No remedy was tried.", " No remedy was tried."}));
    }

    void aFlipInPlaceIsWrongOnlyWithAMiddleRow() {
        runWatch(m_recording,
                 pythonCommand({m_scratch.write(
                     "flip.py", "import cv2, numpy\n"
                                "odd, even = (cv2.UMat(numpy.ones((rows, 21), 'u1')) for rows in (21, 22))\n"
                                "cv2.flip(odd, -1, dst=odd).get()\n"
                                "cv2.flip(even, -1, dst=even).get()\n")}));
        // Newer versions of OpenCV have a kernel of their own for it.
        const bool swapsTwice = recordLines(m_record, "launch").value(0)["kernel"] == "arithm_flip_rows_cols";
        QCOMPARE(findings().keys(), swapsTwice ? QList{3} : QList<int>());
    }

    void aProbingBuildIsNoFailure() {
        const auto failures = [this](const QString& options) {
            const QJsonObject build{{"format", 1},
                                    {"event", "build"},
                                    {"process", 1},
                                    {"start_ms", 0},
                                    {"ms", 1},
                                    {"origin", "compiled"},
                                    {"error", "CL_INVALID_BUILD_OPTIONS"},
                                    {"options", options}};
            return summaryRows("finding",
                               {m_scratch.write("probe.jsonl", QJsonDocument(build).toJson(QJsonDocument::Compact))})
                .size();
        };
        QCOMPARE(failures("-cl-no-subgroup-ifp -D AMD_DEVICE"), 0);
        QCOMPARE(failures("-cl-no-subgroup-ifp -D Dtype=float"), 1);
    }

    void aProgramWithoutOpenCvHearsNothingOfIt() {
        for (const QStringList& command : {watchedCommand({"plain", "abr"}), QStringList{umatscopePath(), "devices"}}) {
            const QString summary = runWatch({}, command).err;
            QVERIFY2(!summary.contains("OpenCV") && !summary.contains("cv::"), qPrintable(summary));
        }
    }

    void pyOpenClHasPythonsLines() {
        const QString script =
            m_scratch.write("plain.py", "import numpy, pyopencl as cl\n"
                                        "queue = cl.CommandQueue(cl.create_some_context(False))\n"
                                        "data = cl.Buffer(queue.context, 0, 64)\n"
                                        "for gain in range(3):\n"
                                        "    source = 'kernel void scale(global int* a) { *a *= %d; }' % gain\n"
                                        "    program = cl.Program(queue.context, source).build(cache_dir=False)\n"
                                        "    program.scale(queue, (1,), None, data).wait()\n");
        QCOMPARE(runWatch(m_recording, pythonCommand({script})).status, 0);
        QCOMPARE(recordLines(m_record, "launch").value(0)["line"], 7);
        QCOMPARE(findings().value(6)["text"], "The kernel scale is built from 3 different sources.");
    }
};

REGISTER_SUITE(CausesTest);

} // namespace umatscope::test

#include "CausesTest.moc"
