#include "gui/core/Format.h"
#include "gui/kernel/CodeEditor.h"
#include "kernels/Sources.h"
#include "tests/support/Cli.h"
#include "tests/support/Native.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QtWidgets>

namespace umatscope::test {

class EditedKernelTest : public QObject {
    Q_OBJECT

    const Image m_image = randomImage({100, 70});
    const Scratch m_files;
    const QString m_file = m_files.save("noise.png", m_image);

    static QString endless() {
        return builtInWith(
            "while (*(volatile __global const uchar*)src < 256 + rows) *(volatile __global uchar*)dst = 1;");
    }

    static void run(WindowDriver& ui, const QString& text) {
        ui.find<CodeEditor>("Kernel source").replaceText(text);
        ui.press(QKeySequence("Ctrl+Return"));
    }

    static QString firstProblem(WindowDriver& ui) { return ui.find<QListWidget>("Problems").item(0)->text(); }

    /// The running helpers of a process.
    static QStringList helpersOf(qint64 parent) {
        QStringList found = QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs);
        found.removeIf([&](const QString& pid) {
            QFile stat("/proc/" + pid + "/stat");
            return !stat.open(QIODevice::ReadOnly) ||
                   !QString(stat.readAll())
                        .contains(QRegularExpression(QString(R"(\(umatscope-cl\) [^Z] %1 )").arg(parent)));
        });
        return found;
    }

private slots:
    void aScalarKernelIsTunedAgainstTheUsersLaunch() {
        const Scratch scratch;
        const QString scalar = qs(kernels::threshold).replace(QRegularExpression(R"(\bT\b)"), "T1");
        WindowDriver ui(scratch);
        ui.open(m_file);
        ui.trigger("Kernel");
        run(ui, scalar);
        VERIFY_CONTAINS(firstProblem(ui), "of the pixels");
        VERIFY_CONTAINS(firstProblem(ui), "unwritten");

        ui.workbench().set("vector-width", 1.0);
        ui.settle();
        VERIFY_CONTAINS(firstProblem(ui), "No problems");
        Engine engine(scratch.storage());
        Request request = ui.workbench().request();
        request.chain = request.chain.untuned();
        request.chain.selector().values.take({{"stride", 1.0}, {"local-size", WorkSize{16, 1}}});
        Tuner tuner(request, Search::FullGrid, ui.workbench().recipe().options());
        const TuningReport* report = &tuner.step(engine);
        while (!report->sweep.isDone())
            report = &tuner.step(engine);
        QCOMPARE(report->sweep.winner()->config.whole("vector-width"), 1);
        for (const Candidate& candidate : report->sweep.candidates())
            QCOMPARE(qs(candidate.failure).contains("unwritten"), candidate.config.whole("vector-width") > 1);
    }

    void anEditCompilesAndItsUndoIsAHit() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(m_file);
        ui.trigger("Kernel");
        run(ui, qs(kernels::threshold).replace("pixels > (T)(thresh)", "pixels >= (T)(thresh)"));
        QCOMPARE(ui.label("verdict") + ": " + ui.reason(), "Compiled: source changed");
        const QStringList helper = helpersOf(QCoreApplication::applicationPid());
        ui.type("Thresh", "90");
        QCOMPARE(ui.reason(), "only thresh changed");
        QCOMPARE(helpersOf(QCoreApplication::applicationPid()), helper);
        QCOMPARE(helper.size(), 1);
        VERIFY_SAME_PIXELS(ui.picture(), openCvThreshold(m_image, {.thresh = 89}));
        VERIFY_CONTAINS(ui.facts("Edited kernel"), QString("unlike the host's %1").arg(samplesOf(m_image).count(90)));
        waitUntil([&] { return !ui.workbench().runs().isTiming(); });
        QCOMPARE_GT(ui.report().comparison->contest.value().baselineMs, 0);
        QCOMPARE(ui.window().models().history.entries().back()->report.comparison->difference.pixels,
                 static_cast<std::size_t>(samplesOf(m_image).count(90)));

        ui.trigger("Image");
        ui.trigger("Diff");
        const Image shown = ui.shownPixels();
        for (int y = 10; y < 70; ++y) {
            for (int x = 0; x < 100; ++x)
                QCOMPARE(shown.at(x, y, 0) != shown.at(x, y, 1), m_image.at(x, y) == 90);
        }
        ui.trigger("Kernel");
        ui.find<CodeEditor>("Kernel source").undo();
        ui.click("Run");
        QCOMPARE(ui.label("verdict"), "Memory hit");
        QVERIFY(ui.matchesHost());
    }

    void buildErrorsAreListedMarkedAndClickable() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.open(m_file);
        ui.trigger("Kernel");
        const QString text = builtInWith("oops = 1;");
        const auto line = static_cast<int>(text.left(text.indexOf("oops")).count('\n')) + 1;
        run(ui, text);
        VERIFY_CONTAINS(firstProblem(ui), QString("Error in line %1: use of undeclared identifier 'oops'").arg(line));
        auto& editor = ui.find<CodeEditor>("Kernel source");
        auto& list = ui.find<QListWidget>("Problems");
        QCOMPARE(editor.extraSelections().first().cursor.blockNumber(), line - 1);
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(0)).center());
        QCOMPARE(editor.textCursor().position(), text.indexOf("oops"));
        VERIFY_CONTAINS(ui.label("kernel state"), "The run failed");
        ui.trigger("Save result as…");
        VERIFY_CONTAINS(ui.banner(), "no result to save");
        QVERIFY(ui.workbench().runs().isStale());
        VERIFY_SAME_PIXELS(ui.picture(), openCvThreshold(m_image, {}));

        QCOMPARE(
            parseBuildLog(
                "<kernel>:7:12: error: expected ';'\n  x\n<kernel>:9:1: warning: unused\nptxas fatal   : Unresolved f"),
            (std::vector<BuildProblem>{
                {7, 12, true, "expected ';'"}, {9, 1, false, "unused"}, {0, 0, true, "Unresolved f"}}));
        QCOMPARE(
            parseBuildLog("error: /c/t.cl:5:2 <Spelling=<command line>:3:11>: unknown type\nerror: /usr/k.h:9:1: bad"),
            (std::vector<BuildProblem>{{5, 2, true, "unknown type"}, {0, 0, true, "bad"}}));
    }

    void aBadKernelHarmsNothing_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        const QString expected =
            ". It must be declared as\n__kernel void threshold(__global const uchar* src, int src_step";
        QTest::newRow("empty") << ""
                               << "no kernel named threshold";
        QTest::newRow("other name") << "__kernel void other() {}"
                                    << "the kernel has no result";
        QTest::newRow("too few") << "__kernel void threshold(int a) {}"
                                 << "the kernel has no result";
        QTest::newRow("other type") << qs(kernels::threshold).replace("int rows", "float rows")
                                    << "argument 7 of the kernel is float, where int belongs" + expected;
        QTest::newRow("overrun") << builtInWith("dst[rows * dst_step + 5] = 0;")
                                 << "out of bounds: 1 byte after the end of dst";
        QTest::newRow("underrun") << builtInWith("dst[-1] = dst[-2] = 0;") << "2 bytes before the start of dst";
        QTest::newRow("writes src") << builtInWith("((__global uchar*)src)[0] ^= 1;") << "wrote to src";
        QTest::newRow("crash") << builtInWith("dst[(ulong)rows << 40] = 1;")
                               << "the kernel crashed (Segmentation fault)";
        QTest::newRow("endless") << endless() << "did not end within the time limit of 3 s";
    }

    /// These run on PoCL whatever the default device, since they could upset a GPU that others share.
    void aBadKernelHarmsNothing() {
        QFETCH(QString, text);
        QFETCH(QString, message);
        const Scratch scratch;
        WindowDriver ui(scratch, {.device = "cpu"});
        ui.open(m_file);
        ui.find<QDoubleSpinBox>("Time limit").setValue(text == endless() ? 3 : 60);
        run(ui, text);
        VERIFY_CONTAINS(firstProblem(ui), message);
        QCOMPARE(ui.label("verdict"), "Failed");
        VERIFY_SAME_PIXELS(ui.picture(), openCvThreshold(m_image, {}));
        run(ui, builtInWith(""));
        QVERIFY(ui.matchesHost());
        ui.trigger("Use the built-in kernel");
        ui.type("Thresh", "30");
        QVERIFY(ui.matchesHost() && ui.report().userKernel() == nullptr);

        const Finished headless =
            runUmatscope({"run", m_file, "--device", "cpu", "--kernel", scratch.write("bad.cl", text.toUtf8()),
                          "--time-limit", text == endless() ? "3" : "60", "-o", scratch.path("out.png")});
        VERIFY_CONTAINS(headless.err, message);
        QCOMPARE(headless.status, 1);
        QVERIFY(!QFile::exists(scratch.path("out.png")));
    }

    void stopEndsAKernelAndNoHelperOutlivesItsParent() {
        const Scratch scratch;
        const qint64 self = QCoreApplication::applicationPid();
        {
            WindowDriver ui(
                scratch,
                {.chain = chainOf({{"kernel", SourceFile{{}, std::make_shared<std::string>(endless().toStdString())}},
                                   {"time-limit", 1000.0}}),
                 .device = "cpu"});
            ui.trigger("Kernel");
            ui.window().open(m_file.toStdString());
            waitUntil([&] { return !helpersOf(self).isEmpty(); });
            ui.click("Stop");
            VERIFY_CONTAINS(ui.banner(), "was stopped");
            ui.workbench().rerun();
            waitUntil([&] { return !helpersOf(self).isEmpty(); });
        }
        QVERIFY(helpersOf(self).isEmpty());

        QProcess window;
        start(window, umatscopePath(),
              {m_file, "--device", "cpu", "--time-limit", "1000", "--kernel",
               scratch.write("endless.cl", endless().toUtf8())});
        waitUntil([&] { return !helpersOf(window.processId()).isEmpty(); });
        const QString helper = helpersOf(window.processId()).first();
        window.kill();
        finish(window);
        waitUntil([&] { return QFile::symLinkTarget("/proc/" + helper + "/exe").isEmpty(); });
    }

    void followsItsFileAndLosesNoText() {
        const Scratch scratch;
        const QString path = scratch.write("mine.cl", builtInWith("/* 1 */").toUtf8());
        const auto rescued = [&] {
            QStringList texts;
            for (const QFileInfo& file : QDir(scratch.path("drafts")).entryInfoList({"*.cl"}))
                texts << contentOf(file.filePath());
            return texts;
        };
        {
            WindowDriver ui(scratch);
            KernelDocument& document = ui.window().models().kernel;
            auto& editor = ui.find<CodeEditor>("Kernel source");
            ui.open(m_file);
            document.open(toPath(path));
            for (const char* version : {"/* 2 */", "/* 3 */"}) {
                scratch.write("mine.cl", builtInWith(version).replace("\n", "\r\n").toUtf8());
                waitUntil([&] { return editor.toPlainText() == builtInWith(version); });
                QCOMPARE(qs(*ui.workbench().recipe().options().find<SourceFile>("kernel")->text), builtInWith(version));
            }
            editor.replaceText("mine");
            scratch.write("mine.cl", "theirs");
            waitUntil([&] { return ui.banner().contains("has changed on disk"); });
            editor.setFocus();
            ui.press(QKeySequence("Ctrl+S"));
            QCOMPARE(contentOf(path), "mine");
            QCOMPARE(rescued(), QStringList{"theirs"});

            // The draft is on disk without a quit, as after a crash, and a second window leaves it alone.
            editor.replaceText("unsaved");
            waitUntil([&] { return QDir(scratch.path("drafts")).entryList({"*.json"}).size() == 1; });
            QCOMPARE(WindowDriver(scratch).window().models().kernel.text(), qs(kernels::threshold));
            editor.replaceText("unsaved, later");
        }
        WindowDriver ui(scratch);
        QCOMPARE(ui.find<CodeEditor>("Kernel source").toPlainText(), "unsaved, later");
        QVERIFY(!ui.workbench().recipe().options().has("kernel"));
        ui.trigger("Use the built-in kernel");
        QVERIFY(rescued().contains("unsaved, later"));
    }

    void theExamplesAndOpenCvsKernelRun() {
        // OpenCV's source is taken from the installed library, where it stands as a C string.
        const QByteArray bytes = contentOf(fileOfImgproc());
        const QByteArray openCv(bytes.constData() + bytes.lastIndexOf('\0', bytes.indexOf("__kernel void threshold(")) +
                                1);
        const QString file = m_files.save("odd.tif", randomImage({333, 41, 1, Depth::U16}));
        for (const QString& kernel :
             QStringList{m_files.write("opencv.cl", openCv), ":/kernels/naive-scalar.cl", ":/kernels/vload16.cl"}) {
            for (const QStringList& more :
                 {QStringList{m_file},
                  {file, "--type", "trunc", "--stride", "4", "--vector-width", "4", "--build-options", "-D ALIGNED"}}) {
                const Finished run = runUmatscope(QStringList{"run", "--verify", "--kernel", kernel} + more);
                QVERIFY2(run.status == 0, qPrintable(kernel + run.err));
            }
        }
        const QStringList soft{"run", m_file, "--json", "--kernel", ":/kernels/soft-threshold.cl"};
        QCOMPARE_GT(runUmatscope(soft).at("differing_pixels").toInt(), 0);
        VERIFY_CONTAINS(runUmatscope(soft + QStringList{"--verify"}).err, "pixels differ from the host version");
    }

    void theTunerWorksOnAnEditedKernel() {
        const Scratch scratch;
        const QString kernel = scratch.write(
            "k.cl", qs(kernels::threshold).replace("i < STRIDE_SIZE", "i < min(32, STRIDE_SIZE)").toUtf8());
        const Finished run = runUmatscope({"tune", m_file, "--kernel", kernel, "--json", "--vector-width", "16",
                                           "--local-size", "64", "--cache-dir", scratch.path()});
        QCOMPARE(run.rows().size(), 7);
        for (const QJsonObject& row : run.rows())
            QCOMPARE(row["ok"].toBool(), row["stride"] != 64);
        QVERIFY(!QFile::exists(scratch.path("tuning.tsv")));
    }
};

REGISTER_SUITE(EditedKernelTest);

} // namespace umatscope::test

#include "EditedKernelTest.moc"
