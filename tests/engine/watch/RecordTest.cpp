#include "engine/watch/ProcessLog.h"
#include "engine/watch/Summary.h"
#include "engine/watch/record/Declarations.h"
#include "engine/watch/record/RecordFile.h"
#include "gui/core/Format.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace umatscope::test {

class RecordTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const QString m_stored = dataPath("stored/v1/record.jsonl");

    Finished summaryOf(const QByteArray& bytes) const {
        return runUmatscope({"summary", m_scratch.write("r.jsonl", bytes)});
    }

    static QString namesIn(const std::string& source, std::vector<PassedArgument> arguments) {
        QStringList names;
        for (const Declaration& declared : declarationsOf({.kernel = "k", .arguments = std::move(arguments)}, source,
                                                          splitOptions("-DT=float -D ON")))
            names << qs(declared.type + declared.name);
        return names.join(' ');
    }

    /// What counts as a compile in a first launch on that device, if the kernel starts 40 ms late.
    static double compileMsOfALateStart(const std::string& device) {
        std::uint64_t builds = 0;
        ProcessLog log(1, builds);
        const auto send = [&]<class Message>(std::uint64_t call, const Message& message, const auto&... start) {
            ByteWriter writer;
            writer(Message::kind, call);
            (CallStart::fields(start, writer), ...);
            Message::fields(message, writer);
            log.take(writer.bytes());
        };
        send(1, BuildBegun(), CallStart());
        send(1, BuildEnded{.program = 7, .device = device});
        send(1, CallReturned());
        send(2, LaunchBegun{.program = 7, .kernel = "late"}, CallStart());
        send(2, CallReturned{.isQueued = true});
        send(2, CommandCompleted{.queuedNs = 1, .submittedNs = 1, .startNs = 40'000'001, .endNs = 40'000'002});
        double ms = 0;
        log.release(true, [&](const WatchedCall& call) { ms += call.driverCompileMs; });
        return ms;
    }

private slots:
    void aTurnOfAnotherProgramOnAGpuIsNoCompile() {
        QCOMPARE(compileMsOfALateStart("pthread-znver3"), 40);
        QCOMPARE(compileMsOfALateStart("NVIDIA H200"), 0);
    }

    void theStoredRecordOpensWhole() {
        RecordFile file(toPath(m_stored));
        Summary summary;
        QCOMPARE(file.readAll([&](const Event& event) { summary.add(event); }), "");
        QCOMPARE(summary.events(), static_cast<std::uint64_t>(contentOf(m_stored).count('\n')));
        QCOMPARE(summary.programs().size(), std::size_t{1});
        const Summary::Program& program = summary.programs().front();
        QCOMPARE(program.launches, std::uint64_t{4});
        VERIFY_CONTAINS(qs(file.detailsOf(program.build).source), "kernel void a(");
        const EventDetails launch = file.detailsOf(*program.firstLaunch);
        QStringList arguments;
        for (const Argument& argument : launch.arguments)
            arguments << qs(argument.name + '=' + argument.value);
        QCOMPARE(arguments, QStringList({"data=buffer 1, 16.0 KiB", "gain=1.5", "bias=-3", "scratch=local, 256 B"}));
        QCOMPARE(launch.local, std::vector<std::uint64_t>{64});
        QCOMPARE(std::ranges::count_if(summary.profile().lines(),
                                       [](const Line& line) { return line.roundTrips.count > 0; }),
                 1);
        QCOMPARE(summary.failedLaunches().size(), std::size_t{1});
    }

    void itOpensAsEditorsSaveIt() {
        const QByteArray whole = contentOf(m_stored);
        const QString expected = summaryOf(whole).out;
        for (const QByteArray& bytes :
             QList<QByteArray>{"\xEF\xBB\xBF" + whole, QByteArray(whole).replace('\n', "\r\n"), whole.chopped(1),
                               QByteArray(whole).replace('\n', "\n\n"),
                               QByteArray(whole).replace("{\"format", "{\"later\":[1],\"format")}) {
            const Finished run = summaryOf(bytes);
            QCOMPARE(run.out, expected);
            QCOMPARE(run.err, "");
        }
    }

    void aCutAnywhereKeepsTheWholeLines() {
        const QByteArray whole = contentOf(m_stored);
        for (qsizetype length = 0; length <= whole.size(); ++length) {
            RecordParser parser;
            int events = 0;
            const auto count = [&](const Event&) { ++events; };
            parser.feed(whole.left(length / 2).toStdString(), count);
            parser.feed(whole.mid(length / 2, length - length / 2).toStdString(), count);
            parser.finish(count);
            QCOMPARE(events, whole.left(length + 1).count('\n'));
        }
        const Finished run = summaryOf(whole.chopped(20));
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(run.err, QString("ends in the middle of line %1").arg(whole.count('\n')));
    }

    void damageIsNamedWithItsLine_data() {
        QTest::addColumn<QByteArray>("from");
        QTest::addColumn<QByteArray>("to");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* from, const char* to, const char* cause) {
            QTest::newRow(cause) << QByteArray(from) << QByteArray(to) << cause;
        };
        row("{", "x", "not a whole JSON object");
        row("\"format\":1", "\"format\":2", "it has format 2");
        row("\"launch\"", "\"lunch\"", "\"event\" must be build, launch, upload, download, call or trial");
        row("\"ms\":", "\"ms\":-", "\"ms\" must be from 0");
        row("\"kernel\":\"a\"", "\"kernel\":3", "\"kernel\" must be text");
        row("\"origin\"", "\"other\"", "it has no \"origin\"");
    }
    void damageIsNamedWithItsLine() {
        QFETCH(QByteArray, from);
        QFETCH(QByteArray, to);
        QFETCH(QString, cause);
        QByteArrayList lines = contentOf(m_stored).split('\n');
        lines[2].replace(from, to);
        const Finished run = summaryOf(lines.join('\n'));
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.err, "r.jsonl: line 3 cannot be read");
        VERIFY_CONTAINS(run.err, cause);
    }

    void aChangedRecordIsReadOrRefused() {
        Dice dice(3);
        int read = 0;
        for (int round = 0; round < 3000; ++round) {
            std::string bytes = contentOf(m_stored).toStdString();
            bytes[dice.between(0, static_cast<int>(bytes.size()) - 1)] = "0919e-\"{,\xff"[dice.between(0, 9)];
            RecordParser parser;
            Summary summary;
            const QString error = errorOf([&] { parser.feed(bytes, [&](const Event& event) { summary.add(event); }); });
            read += error == "nothing thrown" ? 1 : 0;
            QVERIFY2(error == "nothing thrown" || error.startsWith("line "), qPrintable(error));
            QVERIFY(std::isfinite(summary.compilingMs() + summary.endMs()));
        }
        QCOMPARE_GT(read, 300);
    }

    void theTraceHasEachCallAndItsTimeOnTheDevice() {
        const QString trace = m_scratch.path("trace.json");
        QCOMPARE(runUmatscope({"summary", m_stored, "--trace", trace}).status, 0);
        QList<QJsonObject> slices;
        for (const QJsonValue event : QJsonDocument::fromJson(contentOf(trace))["traceEvents"].toArray())
            slices << event.toObject();
        for (const QJsonObject& line : recordLines(m_stored)) {
            for (const QString prefix : {"", "device_"}) {
                QVERIFY(!line.contains(prefix + "ms") || std::ranges::any_of(slices, [&](const QJsonObject& slice) {
                    return slice["cat"] == line["event"] &&
                           std::abs(slice["ts"].toDouble() - 1000 * line[prefix + "start_ms"].toDouble()) < 0.2 &&
                           std::abs(slice["dur"].toDouble() - 1000 * line[prefix + "ms"].toDouble()) < 0.2;
                }));
            }
        }
        const QString copy = m_scratch.write("own.jsonl", contentOf(m_stored));
        QCOMPARE(runUmatscope({"summary", copy, "--trace", copy}).status, 1);
        QCOMPARE(contentOf(copy), contentOf(m_stored));
    }

    void argumentsAreNamedOnlyWhereTheSourceIsClear() {
        const PassedArgument buffer{PassedArgument::Kind::Buffer};
        const PassedArgument scalar{PassedArgument::Kind::Scalar, 0, 0, "abcd"};
        QCOMPARE(namesIn("kernel void k(global T* restrict p, const T v, unsigned int n) {}", {buffer, scalar, scalar}),
                 "*p floatv uintn");
        QCOMPARE(namesIn("kernel void k(\n#ifndef ON\nint a\n#else\nint b // c, d\n#endif\n) {}", {scalar}), "intb");
        QCOMPARE(namesIn("kernel void k(int a EXTRA) {}", {scalar}), "inta");
        QCOMPARE(namesIn("kernel void k(int a EXTRA) {}", {scalar, scalar}), "");
        QCOMPARE(namesIn("kernel void k(int a) {}", {buffer}), "");
        QCOMPARE(namesIn("#if X\nkernel void k(int a) {}\n#else\nkernel void k(float a) {}\n#endif", {scalar}), "");
    }
};

REGISTER_SUITE(RecordTest);

} // namespace umatscope::test

#include "RecordTest.moc"
