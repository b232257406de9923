#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/KernelForms.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"

#include <QJsonArray>

namespace umatscope::test {

class PassesTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const Image m_image = randomImage({101, 37});
    const QString m_file = m_scratch.save("noise.png", m_image);
    const QString m_out = m_scratch.path("out.tif");
    const QString m_passes = contentOf(dataPath("kernels/passes.cl"));

    Finished run(const QString& source, const QStringList& options = {}, const QString& command = "run") const {
        QFile::remove(m_out);
        return runUmatscope(
            QStringList{command, m_file, "--json", "--kernel", m_scratch.write("k.cl", source.toUtf8())} +
            (command == "run" ? QStringList{"-o", m_out} : QStringList()) + options);
    }

private slots:
    void passesShareTheirSlidersTablesAndBuffers() {
        const Finished done = run(m_passes, {"--set", "radius=2", "--repeat", "2"});
        QCOMPARE(done.at("notices", 1), QJsonArray());
        VERIFY_SAME_PIXELS(readImage(m_out).image, aboveMeanSum(m_image, 2));
        QCOMPARE(done.at("cache.compiles", 1).toInt() + done.at("cache.disk_hits", 1).toInt(), 1);
        QStringList entries;
        for (const QJsonValue pass : done.at("steps", 1)[0]["kernel"]["passes"].toArray()) {
            entries << pass["entry"].toString();
            QCOMPARE_GT(pass["kernel_ms"].toDouble(), 0);
        }
        QCOMPARE(entries.join(' '), "across down add_up above_mean");

        QCOMPARE(run(m_passes, {"--entry", "down"}).err, "");
        VERIFY_SAME_PIXELS(readImage(m_out).image, neighbourSums(m_image, 1));
    }

    void eachLineHoldsForTheKernelBelowIt() {
        const QString kernel =
            "kernel void %1(global const uchar* src, int src_step, int src_offset, global uchar* dst, int dst_step, "
            "int dst_offset, int rows, int cols) { int x = get_global_id(0), y = get_global_id(1); if (x < cols && y < "
            "rows) "
            "((global %2*)(dst + y * dst_step))[x] = ((global const %3*)(src + y * src_step))[x] %4; }\n";
        const QString source = "// umat: result f32\n" + kernel.arg("first", "float", "uchar", "/ 4.0f") +
                               "// umat: result u16\n" + kernel.arg("second", "ushort", "float", "* 12");
        QCOMPARE(run("// umat: passes first, second\n" + source).err, "");
        VERIFY_SAME_PIXELS(readImage(m_out).image,
                           makeImage(101, 37, Depth::U16, [&](int x, int y) { return 3 * m_image.at(x, y); }));
        QCOMPARE(run(source, {"--entry", "first"}).err, "");
        QCOMPARE(readImage(m_out).image.depth(), Depth::F32);
        VERIFY_CONTAINS(run(source, {"--entry", "second"}).out, "// umat: passes first, second");
    }

    void aLaterPassCanTakeTheInputAndAnyEarlierResult() {
        const QString source =
            "// umat: passes parts, whole\n"
            "kernel void parts(global uchar* in, global uchar* high, global uchar* low) { int i = get_global_id(0);"
            " high[i] = in[i] / 16; low[i] = in[i] % 16; }\n"
            "kernel void whole(global uchar* in, global uchar* low, global float* latest, global int* out) {"
            " int i = get_global_id(0); out[i] = 1000 * in[i] + 16 * latest[i] + low[i]; }";
        QCOMPARE(run(source).err, "");
        VERIFY_SAME_PIXELS(readImage(m_out).image,
                           makeImage(101, 37, Depth::S32, [&](int x, int y) { return 1001 * m_image.at(x, y); }));
    }

    void linesLetPassesRunSideBySide() {
        const QString pass = "kernel void %1(global uchar* src, global uchar* dst) { dst[get_global_id(0)] = "
                             "src[get_global_id(0)] %2; }\n";
        const QString source = "// umat: passes high, low, join\n" + pass.arg("high", "& 240") + "%1" +
                               pass.arg("low", "& 15") +
                               "%2kernel void join(global uchar* a, global uchar* b, global uchar* dst) { int i = "
                               "get_global_id(0); dst[i] = a[i] + b[i]; }";
        VERIFY_CONTAINS(run(source.arg("", "")).out, "The source b of the pass join gets the step's own image");
        QCOMPARE(run(source.arg("// umat: bind src = image\n", "// umat: bind b = high\n")).at("notices"),
                 QJsonArray());
        VERIFY_SAME_PIXELS(readImage(m_out).image, m_image);
    }

    void usualRowsOfPassesNeedNoFurtherLine_data() {
        QTest::addColumn<QString>("source");
        const QString id = "{ int i = get_global_id(0); ";
        QTest::newRow("side by side") << "kernel void a(global uchar* in, global uchar* high)" + id +
                                             "high[i] = in[i] & 240; }"
                                             "kernel void b(global uchar* in, global uchar* low)" +
                                             id +
                                             "low[i] = in[i] & 15; }"
                                             "kernel void c(global uchar* high, global uchar* low, global uchar* out)" +
                                             id + "out[i] = high[i] + low[i]; }";
        QTest::newRow("pairs") << "kernel void a(global uchar* in, global float2* out)" + id +
                                      "out[i] = (float2)(3, in[i]); }"
                                      "kernel void b(global float2* in, global float2* out)" +
                                      id +
                                      "out[i] = in[i].yx; }"
                                      "kernel void c(global float2* in, global uchar* out)" +
                                      id + "out[i] = in[i].x + in[i].y - 3; }";
        QTest::newRow("a table from a histogram")
            << "kernel void a(global uchar* in, global int* counts, int n)" + id +
                   "if (i < n) atomic_inc(counts + in[i]); }"
                   "kernel void b(global int* counts, global uchar* lut, int n)" +
                   id +
                   "lut[i] = counts[i] > 0 && n == 101 * 37 ? i : 0; }"
                   "kernel void c(global uchar* in, global uchar* lut, global uchar* out)" +
                   id + "out[i] = lut[in[i]]; }";
        const QString image = "kernel void %1(read_only image2d_t in, write_only image2d_t out) { int2 p = "
                              "{get_global_id(0), get_global_id(1)};"
                              " write_imagef(out, p, %2 * read_imagef(in, p)); }";
        QTest::newRow("negative floats") << image.arg("a", "-2") + image.arg("b", "-1") + image.arg("c", "0.5f");
    }
    void usualRowsOfPassesNeedNoFurtherLine() {
        QFETCH(QString, source);
        QCOMPARE(run("// umat: passes a, b, c\n" + source).err, "");
        VERIFY_SAME_PIXELS(readImage(m_out).image, m_image);
    }

    void aBufferThatNothingHasFilledGetsANotice() {
        VERIFY_CONTAINS(run(QString(m_passes).remove("umat: passes"), {"--entry", "above_mean"}).out,
                        "Nothing has filled the buffer total");
        VERIFY_CONTAINS(run(QString(m_passes).replace("passes across", "passes acros")).err, "no kernel named acros");
    }

    void eachPassIsProbedAndTuned() {
        QCOMPARE(run(m_passes, {"--probe", "21:sum"}).err, "");
        const Image sums = neighbourSums(m_image, 1);
        VERIFY_SAME_PIXELS(readImage(m_out).image,
                           makeImage(101, 37, Depth::F32, [&](int x, int y) { return sums.at(x, y); }));
        QCOMPARE(run(m_passes, {"--probe", "13:i * 0 + sum"}).status, 0);
        QCOMPARE(readImage(m_out).image.at(5, 6), m_image.at(4, 6));

        const QList<QJsonObject> rows = run(m_passes, {"--local-size", "1x1"}, "tune").rows();
        QCOMPARE(rows.size(), 2);
        QVERIFY(rows[0]["ok"].toBool() && rows[1]["ok"].toBool());
    }

    void eachPassAndEachKernelOfAChainIsChecked() {
        QCOMPARE(run(m_passes, {}, "check").status, 0);
        const QString strays =
            m_scratch.write("strays.cl", QString(m_passes).replace("inside(x + i, width)", "x + i").toUtf8());
        const Finished checked = run(m_passes, {"--before", "kernel:" + strays}, "check");
        QCOMPARE(checked.status, 1);
        QStringList problems;
        for (const QJsonObject& row : checked.rows()) {
            QCOMPARE(row["file"], strays);
            QCOMPARE(row["line"], 13);
            problems << row["problem"].toString();
        }
        QCOMPARE(problems.join(' '), "read-outside read-beyond-row");
    }

    void theDeviceAloneShowsAReadBeyondPackedRows() {
        const QString strays =
            m_scratch.write("strays.cl", QString(m_passes).replace("inside(y + i, height)", "(y + i)").toUtf8());
        const Finished done = runUmatscope({"run", m_file, "--json", "--kernel", strays, "--reference", m_file});
        VERIFY_CONTAINS(done.at("problems")[0]["text"].toString(),
                        "In the pass down, its result depends on what lies outside");
    }

    void thePastedFormsRaiseNoFalseAlarm() {
        const QString colours = m_scratch.save("colours.png", randomImage({64, 32, 3}));
        for (const char* form : {"mirror_rows_first", "mirror_in_place", "mirror_own_groups", "mirror_padded_source",
                                 "negative_vectors", "cycle_planar", "cycle_three_planes", "cycle_image"}) {
            const Finished checked =
                runUmatscope({"check", colours, "--json", "--kernel", dataPath("kernels/forms.cl"), "--entry", form});
            QVERIFY2(checked.status == 0, qPrintable(form + checked.out + checked.err));
        }
    }
};

REGISTER_SUITE(PassesTest);

} // namespace umatscope::test

#include "PassesTest.moc"
