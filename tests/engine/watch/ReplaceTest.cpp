#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

#include <QDir>
#include <QDirIterator>

namespace umatscope::test {

class ReplaceTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const QString m_head = "kernel void a(global float* data, const float gain, BIAS bias, local int* scratch)";

    /// The program launches `a`, which writes 1.5, and `b`, which adds 1, and prints its last number after each.
    Finished runWith(const QString& text) const {
        return runWatch({"--replace", "a=" + m_scratch.write("new.cl", text.toUtf8())},
                        watchedCommand({"plain", "avbv"}));
    }

private slots:
    void theTextRunsWithTheProgramsOwnOptions() {
        const Finished run = runWith(m_head + "{ data[get_global_id(0)] = gain * bias; }");
        QCOMPARE(run.out, "-4.5\n-3.5\n");
        VERIFY_CONTAINS(run.err, "replaced a");
        QCOMPARE(runWith(m_head + "{ data[get_global_id(0)] = 2; } kernel void b(global float* data, int2 pair) { "
                                  "data[get_global_id(0)] += pair.y; }")
                     .out,
                 "2\n4\n");
    }

    void itsDeclarationsShapeTheLaunch() {
        QCOMPARE(runWith("// umat: tune N 2, 4 = 4\n// umat: item N 1\n// umat: local 32 1\n" + m_head +
                         "{ data[get_global_id(0) * N + N - 1] = get_global_size(0) + get_local_size(0); }")
                     .out,
                 "1056\n1057\n");
    }

    void aWidthThatItsItemsDoNotDivideIsNamed() {
        const auto noticesWith = [&](const QString& item) {
            return runWith("// umat: item " + item + " 1\n" + m_head + "{}").err;
        };
        VERIFY_CONTAINS(noticesWith("3"), "launched a on a width of 4096, which the items of your text do not divide");
        QVERIFY(!noticesWith("4").contains("do not divide"));
    }

    void theOriginalRunsAndTheSummarySaysWhy() {
        for (const auto& [text, cause] : QList<std::pair<QString, QString>>{
                 {m_head + "{ oops; }", "undeclared identifier 'oops'"},
                 {"kernel void a(global float* data) {}", "it takes 1 arguments, and the original 4"},
                 {QString(m_head).replace("float gain", "int gain") + "{}",
                  "its argument 2 is int, and the original's is float"},
                 {"kernel void other(int a) {}", "it has no kernel a"},
                 {"// umat: local 64 2\n" + m_head + "{}", "does not suit the launch"},
                 {"// umat: local 65536 1\n" + m_head + "{}", "its launch failed"}}) {
            const Finished run = runWith(text);
            QCOMPARE(run.out, "1.5\n2.5\n");
            VERIFY_CONTAINS(run.err, "The original a ran");
            VERIFY_CONTAINS(run.err, cause);
            QCOMPARE(run.status, 0);
        }
        VERIFY_CONTAINS(runWatch({"--replace", "z=" + m_scratch.path("new.cl")}, watchedCommand({"plain", "a"})).err,
                        "z was not replaced: the program launched only a");
        QCOMPARE(runWatch({"--replace", "a=" + m_scratch.path("missing.cl")}, {"echo", "ran"}).out, "");
    }

    void openCvsCacheNeverKeepsIt() {
        const QStringList cache{"OPENCV_OPENCL_CACHE_DIR=" + m_scratch.path("opencv")};
        QVERIFY(QDir().mkpath(m_scratch.path("opencv")));
        const QString blank = m_scratch.write(
            "blank.cl", "kernel void threshold(global const uchar* s, int a, int b, global uchar* d, int step, int "
                        "offset, int rows, int cols, T1 t, T1 m, T1 l) {"
                        " int x = get_global_id(0), y = get_global_id(1) * STRIDE_SIZE; for (int i = y; x < cols && i "
                        "< min(rows, y + STRIDE_SIZE); ++i) ((global T*)(d + offset + i * step))[x] = 1; }");
        const QString plain = runWatch({}, watchedCommand({"sample"})).out;
        QCOMPARE_NE(runWatch({"--replace", "threshold=" + blank}, watchedCommand({"sample"}), cache).out, plain);
        QCOMPARE(runWatch({}, watchedCommand({"sample"}), cache).out, plain);
    }
};

REGISTER_SUITE(ReplaceTest);

} // namespace umatscope::test

#include "ReplaceTest.moc"
