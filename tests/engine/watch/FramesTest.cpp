#include "engine/watch/findings/Findings.h"
#include "engine/watch/record/RecordParser.h"
#include "engine/watch/snapshot/SnapshotFile.h"
#include "gui/core/Format.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

#include <fmt/format.h>

namespace umatscope::test {

class FramesTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;

    /// Each letter is a call from a line of its own. A small one takes 0.01 ms and a capital 10 ms, and a dot is 10 ms
    /// without a call.
    static std::unique_ptr<Summary> summaryOf(const QString& calls, bool isFinished = true) {
        auto summary = std::make_unique<Summary>();
        RecordParser parser;
        double startMs = 0;
        for (int number = 0; const QChar call : calls) {
            const double ms = call.isLower() ? 0.01 : 10;
            if (call != '.')
                parser.feed(
                    fmt::format(R"({{"format":1,"event":"call","process":1,"start_ms":{},"ms":{},"function":"cv2.f",)"
                                R"("file":"a.py","line":{},"call":{}}})"
                                "\n",
                                startMs, ms, static_cast<int>(call.unicode()), ++number),
                    [&](const Event& event) { summary->add(event); });
            startMs += ms;
        }
        if (isFinished)
            summary->finish();
        return summary;
    }

private slots:
    void theMainLoopTakesTheTime_data() {
        QTest::addColumn<QString>("calls");
        QTest::addColumn<int>("frames");
        const auto times = [](int count, const char* round) { return QString(round).repeated(count); };
        QTest::newRow("a longer loop of quick calls comes first") << times(30, "abc") + times(20, "de.") << 20;
        QTest::newRow("a helper runs twice in each round") << times(9, "HHAB") << 9;
        QTest::newRow("an inner loop") << times(7, "AbcbcbcbcbcD") << 7;
        QTest::newRow("one line stands around the loop") << 't' + times(8, "AB") + 't' << 8;
        QTest::newRow("a line of the loop also runs long before it") << "A.............." + times(4, "ABC") << 4;
        QTest::newRow("each step is taken for three planes") << times(5, "uuuAAABBBddd") << 5;
        QTest::newRow("the last read fails, and so does the next call") << times(6, "rcABsk") + "rc" << 6;
        QTest::newRow("only the read runs once in each round") << times(6, "rAAAA") + 'r' << 6;
        QTest::newRow("most lines skip the first round") << "rA" + times(7, "rABCD") + 'r' << 8;
        QTest::newRow("a script draws its contours") << "AB" + times(40, "cd") << 0;
        QTest::newRow("a script has one function twice on a line") << "AbbC" << 0;
    }

    void theMainLoopTakesTheTime() {
        QFETCH(QString, calls);
        QFETCH(int, frames);
        const Frames found(summaryOf(calls)->profile());
        QCOMPARE(found.hasLoop ? std::ssize(found.all) : 0, frames);
    }

    void aVideoThatIsOpenedAnewStillStartsEachFrame() {
        const Frames frames(summaryOf((QString("rABC").repeated(60) + 'r').repeated(5))->profile());
        QCOMPARE(frames.all.size(), 300U);
        QCOMPARE(frames.all.front().firstCall, 0U);
    }

    void aFrameIsShownOnceTheNextHasBegun() {
        QCOMPARE(Frames(summaryOf("ABCABCABCABC", false)->profile()).all.size(), 3U);
        QCOMPARE(Frames(summaryOf("ABCABCABCABCA", false)->profile()).all.size(), 4U);
    }

    void theLinesAndTheTimeBetweenThemAddUp() {
        const std::unique_ptr<Summary> summary = summaryOf(QString("A...BB").repeated(6));
        const Frames frames(summary->profile());
        QCOMPARE(frames.steadyMs(), 60);
        QCOMPARE(frames.ownTimes.size(), 1U);
        QCOMPARE(frames.ownTimes[0].number, 'A');
        QCOMPARE(frames.costOf(frames.ownTimes[0]).ms, 30);
        QCOMPARE(frames.costOf(summary->profile().lines()[0]).ms, 10);
        QCOMPARE(frames.costOf(summary->profile().lines()[1]).ms, 20);
    }

    void manySmallCallsAreOneGroupAndLeaveRoomForPictures() {
        const QString file = m_scratch.path("crowded.umssnapshot");
        const QString record = m_scratch.path("crowded.jsonl");
        const Finished run =
            runWatch({"--record", record, "--snapshot", "4=" + file}, pythonCommand({dataPath("programs/crowded.py")}));
        QVERIFY2(!run.err.contains("lacks pictures"), qPrintable(run.err));
        const Snapshot snapshot = readSnapshot(toPath(file));
        QCOMPARE(imageOf(snapshot.pictures.back()).source().image.pixel(5, 5), std::vector<double>{13});

        Summary summary;
        RecordParser().feed(snapshot.record, [&](const Event& event) { summary.add(event); });
        summary.finish();
        std::vector<std::uint64_t> counts;
        std::ranges::transform(Frames(summary.profile()).groupsOf(3, summary.profile()), std::back_inserter(counts),
                               &CallGroup::count);
        QCOMPARE(counts, (std::vector<std::uint64_t>{1, 300, 300, 1}));

        const QList<QJsonObject> lines = summaryRows("line", {record});
        QVERIFY(lines.at(0)["function"].isNull());
        QCOMPARE(lines.at(0)["line"], 17);
        const auto threshold =
            std::ranges::find_if(lines, [](const QJsonObject& line) { return line["function"] == "cv2.threshold"; });
        QCOMPARE(threshold->value("arguments"), (QJsonObject{{"thresh", 100}, {"maxval", 15}, {"type", 0}}));
    }

    void aScriptGetsTotals() {
        VERIFY_CONTAINS(runWatch({}, watchedCommand({"sample"})).err, "No loop is clear, so the times are totals");
    }
};

REGISTER_SUITE(FramesTest);

} // namespace umatscope::test

#include "FramesTest.moc"
