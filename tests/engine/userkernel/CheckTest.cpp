#include "gui/core/Format.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

#include <QDir>
#include <QStandardPaths>

namespace umatscope::test {

class CheckTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const Image m_image = randomImage({101, 37});
    const QString m_file = m_scratch.save("noise.png", m_image);

    static QString kernelFile(const QString& name) { return dataPath("kernels/" + name + ".cl"); }

    QString edited(const QString& name, const QString& from, const QString& to) const {
        return m_scratch.write("edited.cl", QString(contentOf(kernelFile(name))).replace(from, to).toUtf8());
    }

    /// Such as "race:9 race:11".
    static QString problemsIn(const Finished& checked) {
        QStringList problems;
        for (const QJsonObject& row : checked.rows())
            problems << row["problem"].toString() +
                            (row["line"].isNull() ? "" : ':' + QString::number(row["line"].toInt()));
        return checked.status == (problems.isEmpty() ? 0 : 1) ? problems.join(' ') : "failed: " + checked.err;
    }

    Finished check(const QString& kernel) const {
        return runUmatscope({"check", m_file, "--kernel", kernel, "--json"});
    }

private slots:
    void eachMistakeIsFoundOnItsLine_data() {
        QTest::addColumn<QString>("problems");
        QTest::newRow("one-column-too-far") << "write-outside:9";
        QTest::newRow("reads-outside") << "read-outside:7 read-outside:8";
        QTest::newRow("ignores-offsets") << "ignores-layout:7 ignores-layout:8 ignores-layout:9";
        QTest::newRow("no-barrier") << "race:9 race:11";
        QTest::newRow("tile-too-small") << "write-outside:9 read-outside:12";
        QTest::newRow("unset-sum") << "uninitialised:12";
        for (const char* right : {"copy", "float-blur", "histogram", "two-inputs"})
            QTest::newRow(right) << "";
    }
    void eachMistakeIsFoundOnItsLine() {
        QFETCH(QString, problems);
        const Finished checked = check(kernelFile(QTest::currentDataTag()));
        QCOMPARE(problemsIn(checked), problems);
        QVERIFY2(checked.err.contains("in all") && !checked.err.contains("left out"), qPrintable(checked.err));
        QVERIFY2(!checked.err.contains("generated"), qPrintable(checked.err));
    }

    void outsideMeansOutsideTheImageAndNotOnlyItsBuffer() {
        const Finished checked =
            check(edited("ignores-offsets", "src[clamp(y+(j),0,rows-1)*src_step + clamp(x+(i),0,cols-1)]",
                         "src[src_offset + clamp(y+(j),1,rows-2)*src_step + min(x+(i),cols-1)]"));
        QCOMPARE(problemsIn(checked), "read-outside:7 read-outside:8 ignores-layout:9");
        QCOMPARE(checked.at("work_item"), QJsonArray({0, 0, 0}));
    }

    void theOtherKindsAreFoundToo() {
        QCOMPARE(problemsIn(check(edited("no-barrier", "return;", "return; barrier(CLK_LOCAL_MEM_FENCE);"))),
                 "barrier:10");
        QCOMPARE(problemsIn(check(edited("copy", "x>=cols", "x>=cols-1"))), "unwritten");
        QCOMPARE(problemsIn(check(edited("copy", "y*dst_step", "y*src_step"))), "ignores-layout:3");
        QCOMPARE(problemsIn(check(edited("histogram", "atomic_inc(h", "++*(h"))), "race:2");
        VERIFY_CONTAINS(
            check(edited("copy", "return;", "return; ((global uchar*)src)[src_offset + y*src_step + x] = 1;"))
                .at("text")
                .toString(),
            "writes to its source");
        QCOMPARE(problemsIn(check(edited("copy", "x]=", "x]+="))), "uninitialised:3");
        const Finished shortTable =
            runUmatscope({"check", m_scratch.save("dark.png", Image({64, 64})), "--json", "--kernel",
                          edited("histogram", "__kernel", "// umat: buffer h int[200]\n__kernel")});
        VERIFY_CONTAINS(shortTable.at("text").toString(), "outside the 200 entries of h");
        VERIFY_CONTAINS(check(edited("copy", "return;", "oops;")).err, "undeclared identifier 'oops'");
        QCOMPARE(runUmatscope({"check", m_file}).status, 2);
    }

    void ourExamplesAndOpenCvsKernelsHaveNone() {
        for (const QFileInfo& example : QDir(":/kernels").entryInfoList())
            QCOMPARE(example.fileName() + problemsIn(check(example.filePath())), example.fileName());
        for (const auto& [function, file] : captureFiveFilters(m_scratch, 208))
            QCOMPARE(function + problemsIn(runUmatscope({"check", file, "--json"})), function);
    }

    void anEditedCaptureIsCheckedInItsLastGroupToo() {
        const QString capture = dataPath("stored/v1/launch.umscapture");
        const Finished checked =
            runUmatscope({"check", capture, "--json", "--kernel",
                          m_scratch.write("a.cl", "kernel void a(global float* data, float gain, short bias, local "
                                                  "int* scratch)\n{ data[get_global_id(0) + 1] = gain; }")});
        QCOMPARE(problemsIn(checked), "write-outside:2");
        QCOMPARE(checked.at("work_item"), QJsonArray({4095, 0, 0}));
    }

    void anEditIsToldWhichWidthWasTried() {
        const auto noticeAt = [&](int width) {
            return runUmatscope(
                       {"check", captureFiveFilters(m_scratch, width).at(2).second, "--kernel", kernelFile("morph")})
                .err;
        };
        VERIFY_CONTAINS(noticeAt(208), "Only the captured width of 208 was tried. The edit's items of 16 divide it");
        VERIFY_CONTAINS(noticeAt(210), "Only the captured width of 210 was tried.\n");
    }

    void anEditMustBearWhatTheCapturedKernelBears() {
        const QString capture = captureFiveFilters(m_scratch, 208).at(2).second;
        const auto problemsWith = [&](const QString& from, const QString& to) {
            const QString text = QString(contentOf(kernelFile("morph"))).replace(from, to);
            return problemsIn(
                runUmatscope({"check", capture, "--json", "--kernel", m_scratch.write("m.cl", text.toUtf8())}));
        };
        QCOMPARE(problemsWith("NEUTRAL", "NEUTRAL"), "");
        QCOMPARE(problemsWith("y >= rows", "y >= rows - 1"), "unwritten");
        QCOMPARE(problemsWith("dst_offset + y * dst_step", "y * cols"), "ignores-layout");
        QCOMPARE(problemsWith("(src_step | left) % 16 == 0", "true"), "ignores-layout:26");
    }

    void verifiedIsSaidOnlyOfAKernelThatPassesTheQuickCheck() {
        const QString reference = m_scratch.path("edges.png");
        const auto verify = [&](const QString& kernel) {
            return runUmatscope({"run", m_file, "--kernel", kernel, "--reference", reference, "--verify"});
        };
        const QString right = edited("one-column-too-far", "x > cols", "x >= cols");
        runUmatscope({"run", m_file, "--kernel", right, "-o", reference});
        VERIFY_CONTAINS(verify(right).out, "verified");
        const Finished stray = verify(kernelFile("one-column-too-far"));
        VERIFY_CONTAINS(stray.err, "beyond the ends of the rows");
        QCOMPARE(stray.status, 1);
        const Finished ignoring = verify(kernelFile("ignores-offsets"));
        VERIFY_CONTAINS(ignoring.out, "equal here, but with 1 mistake");
        VERIFY_CONTAINS(ignoring.err, "It does not follow src_offset and dst_offset");
    }
};

REGISTER_SUITE(CheckTest);

} // namespace umatscope::test

#include "CheckTest.moc"
