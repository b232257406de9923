#include "engine/base/Bytes.h"
#include "engine/capture/BufferView.h"
#include "engine/capture/CaptureFile.h"
#include "engine/userkernel/source/SourceText.h"
#include "gui/core/Format.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

namespace umatscope::test {

class CaptureTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const QString m_stored = dataPath("stored/v1/launch.umscapture");
    const QString m_file = m_scratch.path("launch.umscapture");
    QList<std::pair<QString, QString>> m_filters;

private slots:
    void initTestCase() { m_filters = captureFiveFilters(m_scratch, 208); }

    void openCvsKernelsReplayExactlyAndAnEditIsNoticed() {
        const QList<std::pair<QString, QString>>& files = m_filters;
        QCOMPARE(files.size(), 5);
        for (const auto& [function, file] : files) {
            const Finished same = runUmatscope({"replay", file, "--verify", "--json"});
            QVERIFY2(same.status == 0, qPrintable(function + same.err));
            QCOMPARE(same.at("differing_bytes"), 0);
            QCOMPARE(same.at("function"), "cv::" + function);
            QCOMPARE_GT(same.at("kernel_ms").toDouble(), 0);

            const Capture capture = readCapture(toPath(file));
            const QString edited = "#define get_global_id(axis) (get_global_id(axis) & ~1)\n" + qs(capture.source);
            const Finished other = runUmatscope(
                {"replay", file, "--verify", "--json", "--kernel", m_scratch.write("edited.cl", edited.toUtf8())});
            QCOMPARE_GT(other.at("differing_bytes").toInt(), 0);
            QCOMPARE(other.status, 1);

            const std::vector<BufferView> views = guessViews(capture);
            if (function != "GaussianBlur")
                QCOMPARE(views.at(0).shape(), (Shape{208, 117, function == "cvtColor" ? 3 : 1}));
            QCOMPARE(views.at(1).shape(), function == "resize" ? (Shape{146, 82}) : (Shape{208, 117}));
        }
    }

    void capturingLeavesTheResultAloneAndTakesTheNthLaunch() {
        const QString plain = runWatch({}, watchedCommand({"sizes"})).out;
        const Finished run = runWatch({"--capture", "threshold:3=" + m_file}, watchedCommand({"sizes"}));
        QCOMPARE(run.out, plain);
        QCOMPARE(guessViews(readCapture(toPath(m_file))).at(1).shape(), (Shape{1001, 751}));
    }

    void whatCannotBeCapturedIsRefusedAndTheOldFileStays() {
        m_scratch.write("launch.umscapture", "UMSCAPT\nold");
        for (const auto& [kernel, steps, cause] :
             QList<std::tuple<QString, QString, QString>>{{"b", "h", "its buffers have 513 MiB, and may have 512 MiB"},
                                                          {"b", "f", "the launch failed"},
                                                          {"a:2", "a", "no process launched it 2 times"},
                                                          {"c", "ab", "the program launched only a and b"}}) {
            const Finished run = runWatch({"--capture", kernel + '=' + m_file}, watchedCommand({"plain", steps}));
            VERIFY_CONTAINS(run.err, "was not captured: " + cause);
            QCOMPARE(run.status, 0);
        }
        QCOMPARE(contentOf(m_file), "UMSCAPT\nold");
        QCOMPARE(runWatch({"--capture", "a=" + m_scratch.path("no/folder")}, {"echo", "ran"}).out, "");
        for (const char* wrong : {"a", "a=", "=f", "a:0=f", "a b=f"})
            QCOMPARE(runWatch({"--capture", wrong}, {"true"}).status, 2);
    }

    void theStoredCaptureReplaysAndTunes() {
        const Capture capture = readCapture(toPath(m_stored));
        QCOMPARE(qs(capture.kernel + ' ' + capture.options), "a -DWITH_BIAS -D BIAS=short");
        QCOMPARE(capture.range, (NdRange{1, {4096}, {64}}));
        QCOMPARE(capture.arguments.size(), std::size_t{4});
        QCOMPARE(runUmatscope({"replay", m_stored, "--verify"}).err, "");

        const QString edited = m_scratch.write(
            "edited.cl", qs(capture.source).replace("= gain;", "= get_local_size(0) == 128 ? 0 : gain;").toUtf8());
        const QList<QJsonObject> rows = runUmatscope({"tune", m_stored, "--kernel", edited, "--json"}).rows();
        QCOMPARE_GE(rows.size(), 4);
        for (const QJsonObject& row : rows) {
            QCOMPARE(row["ok"].toBool(), row["local"][0] != 128);
            QCOMPARE(row["default"].toBool(), row["local"][0] == 64);
        }
        VERIFY_CONTAINS(runUmatscope({"replay", m_stored, "--kernel",
                                      m_scratch.write("fewer.cl", "kernel void a(global int* p) {}")})
                            .err,
                        "the kernel takes 1 arguments, and the capture has 4");
        const QString beyond =
            qs(capture.source).replace("data[get_global_id(0)] = gain", "data[get_global_id(0) + 1] = gain");
        VERIFY_CONTAINS(
            runUmatscope({"replay", m_stored, "--kernel", m_scratch.write("beyond.cl", beyond.toUtf8())}).err,
            "out of bounds: 4 bytes after the end of buffer 1");
    }

    void imagesSamplersAndALinkedProgramReplay() {
        QVERIFY(
            !runWatch({"--capture", "sampled=" + m_file}, watchedCommand({"plain", "k"})).err.contains("not captured"));
        for (const QString& file : {m_file, dataPath("stored/v2/sampled.umscapture")}) {
            QCOMPARE(runUmatscope({"replay", file, "--verify", "--json"}).at("differing_bytes"), 0);
            const Document document = Document::ofCapture(toPath(file));
            QCOMPARE(document.shape(), (Shape{6, 5, 4, Depth::F32}));
            QCOMPARE(document.source.image.pixel(2, 1), (std::vector<double>{9, 11, 13, 15}));
            QCOMPARE(document.source.image.pixel(0, 0), (std::vector<double>{1, 1, 1, 1}));
        }
        const QString rounded = qs(readCapture(toPath(m_file)).source).replace("+ N;", "+ N + 0.001f;");
        const QStringList edited{"replay", m_file, "--verify", "--kernel",
                                 m_scratch.write("rounded.cl", rounded.toUtf8())};
        QCOMPARE(runUmatscope(edited).status, 1);
        VERIFY_CONTAINS(runUmatscope(edited + QStringList{"--tolerance", "0.002"}).out, "all samples within 0.001");
        QCOMPARE(runUmatscope(edited + QStringList{"--tolerance", "0.002"}).status, 0);
    }

    void aCaptureShowsRedFirstAndItsSourceIndented() {
        const BufferView view{.step = 3, .rows = 1, .channels = 3};
        QCOMPARE(view.imageOf("\1\2\3").pixel(0, 0), (std::vector<double>{3, 2, 1}));
        QCOMPARE(
            qs(indented("void f(int a,\nint b)\n{\n#if A\nif (a) {\n#else\nif (b) {\n#endif\nfor (;;)\ng();\n}\n}\n")),
            "void f(int a,\n        int b)\n{\n#if A\n    if (a) {\n#else\n    if (b) {\n#endif\n        for (;;)\n    "
            "        g();\n    }\n}\n");
    }

    void aCapturesOwnDefinesAreTunedWithTheLocalSizeThatTheyFix() {
        const QString file = std::ranges::find(m_filters, "erode", &std::pair<QString, QString>::first)->second;
        const Capture capture = readCapture(toPath(file));
        VERIFY_CONTAINS(runUmatscope({"tune", file}).err, "the kernel fixes its local size");
        const QString tuned =
            m_scratch.write("tuned.cl", ("// umat: tune LSIZE0 8, 16, 32\n" + qs(capture.source)).toUtf8());
        const QList<QJsonObject> rows = runUmatscope({"tune", file, "--kernel", tuned, "--json"}).rows();
        QCOMPARE(rows.size(), 3);
        for (const QJsonObject& row : rows) {
            QVERIFY2(row["ok"].toBool(), qPrintable(row["error"].toString()));
            QCOMPARE(row["default"].toBool(),
                     row["defines"]["LSIZE0"].toInteger() == static_cast<qint64>(capture.range.local[0]));
        }
    }

    void damageIsRefused() {
        const std::string whole = contentOf(m_stored).toStdString();
        for (std::size_t at = 0; at < whole.size(); at += at < 100 ? 1 : 211) {
            std::string changed = whole;
            changed[at] ^= 4;
            QVERIFY(errorOf([&] { decodeCapture(changed); }).startsWith("it "));
            QVERIFY(errorOf([&] { decodeCapture(whole.substr(0, at)); }).startsWith("it "));
        }
        Capture wild = decodeCapture(whole);
        wild.arguments[0].number = 7;
        saveCapture(toPath(m_file), ByteWriter()(wild).bytes());
        VERIFY_CONTAINS(runUmatscope({"replay", m_file}).err, "launch.umscapture: it is damaged");
        QVERIFY(QFile::resize(m_file, qint64{3} << 30));
        VERIFY_CONTAINS(runUmatscope({"replay", m_file}).err,
                        "it has 3.0 GiB, and a capture's buffers may have 512.0 MiB");
        VERIFY_CONTAINS(runUmatscope({"replay", dataPath("stored/v1/record.jsonl")}).err, "it is not a capture");
    }
};

REGISTER_SUITE(CaptureTest);

} // namespace umatscope::test

#include "CaptureTest.moc"
