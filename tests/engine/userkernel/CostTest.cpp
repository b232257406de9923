#include "engine/userkernel/profiling/CostFindings.h"
#include "gui/core/Format.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

namespace umatscope::test {

class CostTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const QString m_file = m_scratch.save("noise.png", randomImage({1024, 512}));

    static QJsonObject rowOf(const Finished& done, const QString& kind, int line = 0) {
        for (const QJsonObject& row : done.rows()) {
            if (row["kind"] == kind && row["line"].toInt() == line)
                return row;
        }
        return {};
    }

    QStringList findingsIn(const QString& entry) const {
        const Finished done =
            runUmatscope({"profile", m_file, "--json", "--kernel", dataPath("kernels/remedies.cl"), "--entry", entry});
        QStringList findings{done.status == 0 ? "ran" : done.err};
        for (const QJsonObject& row : done.rows())
            findings << row["finding"].toString();
        return findings;
    }

private slots:
    void eachLineHasItsCounts() {
        const QString kernel = m_scratch.write("k.cl", R"(// umat: local 64 2
kernel void k(global const uchar* src, int src_step, int src_offset, global uchar* dst, int dst_step, int dst_offset, int rows, int cols) {
    const int x = get_global_id(0), y = get_global_id(1);
    int sum = 0;
    for (int i = 0; i < 3; ++i)
        sum += src[src_offset + y * src_step + x * 3 % cols];
    if (x % 4 == 0)
        sum += vload4(0, src + src_offset + y * src_step + x).w;
#ifdef OTHER
    sum = 0;
#endif
    if (y % 2 == 0)
                switch (x / 48) { case 0: ++sum; }
    dst[dst_offset + y * dst_step + x] = sum / 5;
})");
        const Finished done = runUmatscope(
            {"profile", m_scratch.save("small.png", randomImage({256, 64})), "--json", "--kernel", kernel});
        const auto cells = [&](int line) {
            const QJsonObject row = rowOf(done, "line", line);
            return QJsonArray{row["runs"], row["read_bytes"], row["written_bytes"], row["stride_bytes"],
                              row["split_share"]};
        };
        const QJsonValue none;
        QCOMPARE(cells(5), QJsonArray({3, 0, 0, none, 0}));
        QCOMPARE(cells(6), QJsonArray({3, 3, 0, 3, none}));
        QCOMPARE(cells(7), QJsonArray({1, 0, 0, none, 1}));
        QCOMPARE(cells(8), QJsonArray({0.25, 1, 0, none, none}));
        QCOMPARE(cells(12), QJsonArray({1, 0, 0, none, 0}));
        QCOMPARE(cells(13), QJsonArray({0.5, 0, 0, none, 0.125}));
        QCOMPARE(cells(14), QJsonArray({1, 0, 1, 1, none}));
        QVERIFY(rowOf(done, "line", 10).isEmpty());
        const QJsonObject whole = rowOf(done, "kernel");
        QCOMPARE(whole["bytes"], 2 * 256 * 64);
        QCOMPARE(whole["sampled_work_items"], 256 * 64);
        QCOMPARE_GT(whole["copies"].toDouble(), 0);
    }

    void aRemedyEndsItsFinding_data() {
        QTest::addColumn<bool>("unused");
        for (const char* finding :
             {"strided-access", "divergence", "double-precision", "same-in-all", "contended-atomic"})
            QTest::newRow(finding) << true;
    }

    void aRemedyEndsItsFinding() {
        const QString finding = QTest::currentDataTag();
        const QString name = QString(finding).replace('-', '_');
        const QStringList before = findingsIn(name + "_before");
        QVERIFY2(before.contains(finding), qPrintable(before.join(' ')));
        const QStringList after = findingsIn(name + "_after");
        QVERIFY2(after.contains("ran") && !after.contains(finding), qPrintable(after.join(' ')));
    }

    void aShortLoopIsNamedOnACpuUntilItIsUnrolled() {
        QCOMPARE(findingsIn("short_loop_before").contains("short-loop"),
                 openClDevice().getInfo<CL_DEVICE_TYPE>() == CL_DEVICE_TYPE_CPU);
        QVERIFY(!findingsIn("short_loop_after").contains("short-loop"));
    }

    void theLimitIsNamedOnlyWhereACopyTakesItsTime() {
        const DeviceInfo gpu{.kind = DeviceKind::Gpu, .computeUnits = 10};
        const auto findingsFor = [&](const KernelCost& cost) {
            QStringList names;
            for (const CostFinding& finding : findingsOf(cost, {{.work = 10}}, {1, {{.visits = 1}}}, gpu))
                names << qs(name(finding.kind));
            return names.join(' ');
        };
        QCOMPARE(findingsFor({.ms = 1.2, .copyMs = 1, .items = 100'000}), "at-the-limit");
        QCOMPARE(findingsFor({.ms = 1.2, .copyMs = 1, .isTooSmall = true, .items = 100'000}), "");
        QCOMPARE(findingsFor({.ms = 9, .copyMs = 1, .spillBytes = 64, .items = 500}), "small-launch spills");
    }

    void eachPassAndEachCaptureHasItsRows() {
        const Finished passes = runUmatscope({"profile", m_file, "--kernel", dataPath("kernels/passes.cl")});
        VERIFY_CONTAINS(passes.out, "across takes");
        VERIFY_CONTAINS(passes.out, "down takes");
        const Finished capture = runUmatscope({"profile", dataPath("stored/v1/launch.umscapture"), "--json"});
        QCOMPARE(rowOf(capture, "kernel")["work_items"], 4096);
        QCOMPARE(runUmatscope({"profile", m_file}).status, 2);
    }
};

REGISTER_SUITE(CostTest);

} // namespace umatscope::test

#include "CostTest.moc"
