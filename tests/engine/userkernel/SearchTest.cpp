#include "engine/userkernel/checking/Checking.h"
#include "engine/userkernel/probing/Probing.h"
#include "engine/userkernel/source/Preprocessed.h"
#include "gui/core/Format.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

#include <fmt/format.h>

namespace umatscope::test {

/// What the copy of a kernel that watches itself finds, and what it says of its own reach.
class SearchTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const Image m_image = randomImage({300, 140});
    const QString m_file = m_scratch.save("noise.png", m_image);
    const QString m_hard = contentOf(dataPath("kernels/hard-to-watch.cl"));

    /// The body starts on line 3.
    static QString plain(const QString& body) {
        return "kernel void k(global const uchar* src, int src_step, int src_offset, global uchar* dst, int dst_step, "
               "int "
               "dst_offset, int rows, int cols) {\nconst int x = get_global_id(0), y = get_global_id(1); if (x >= cols "
               "|| "
               "y >= rows) return; int v = src[src_offset + y * src_step + x];\n" +
               body + "\ndst[dst_offset + y * dst_step + x] = v; }";
    }

    Request requestFor(const QString& text) const {
        return {m_image, recipeOf("--kernel " + m_scratch.write("k.cl", text.toUtf8())).chain};
    }

    CheckedKernel check(const QString& text) const {
        Engine engine(m_scratch.storage());
        return checkKernel(engine, requestFor(text));
    }

    static QString problemsIn(const CheckedKernel& checked) {
        QStringList problems;
        for (const KernelProblem& problem : checked.problems)
            problems << qs(name(problem.kind)) + ':' + QString::number(problem.line);
        for (const std::string& sentence : checked.leftOut)
            problems << qs(sentence);
        return problems.join(' ');
    }

private slots:
    void aReadBeyondAPackedRowIsToldFromEachSoundBorder_data() {
        QTest::addColumn<QString>("ids");
        QTest::addColumn<QString>("index");
        QTest::addColumn<int>("wrongColumn");
        const QString plainIds = "x = get_global_id(0), y = get_global_id(1)";
        const QString flatIds = "x = get_global_id(0) % width, y = get_global_id(0) / width";
        QTest::newRow("right") << plainIds << "j * width + max(i, 0)" << 299;
        QTest::newRow("left, swapped") << "x = get_global_id(1), y = get_global_id(0)"
                                       << "j * width + min(i, width - 1)" << 0;
        QTest::newRow("right, flat") << flatIds << "j * width + max(i, 0)" << 299;
        QTest::newRow("clamped, flat") << flatIds << "j * width + clamp(i, 0, width - 1)" << -1;
        QTest::newRow("repeated") << plainIds << "j * width + (i + width) % width" << -1;
        QTest::newRow("mirrored and sheared")
            << plainIds << "(j + x / 5) % height * width + clamp(width - 1 - i, 0, width - 1)" << -1;
    }

    void aReadBeyondAPackedRowIsToldFromEachSoundBorder() {
        QFETCH(QString, ids);
        QFETCH(QString, index);
        QFETCH(int, wrongColumn);
        const CheckedKernel checked = check(
            "kernel void k(global const uchar* src, global uchar* dst, int width, int height) {\n"
            "const int " +
            ids +
            "; if (x >= width || y >= height) return; int sum = 0;\n"
            "if (y > 1 && y < height - 2) for (int j = y - 1; j <= y + 1; ++j) for (int i = x - 1; i <= x + 1; ++i)\n"
            "sum += src[" +
            index + "];\ndst[y * width + x] = sum / 9; }");
        QCOMPARE(problemsIn(checked), wrongColumn < 0 ? "" : "read-beyond-row:4");
        if (wrongColumn >= 0)
            QCOMPARE(checked.problems.at(0).areas, (std::vector<Rect>{{wrongColumn, 2, 1, 136}}));
    }
    void eachWayOfWritingIsFollowed_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("problems");
        QTest::newRow("right") << "LEFT"
                               << "LEFT"
                               << "";
        QTest::newRow("in a function") << "0, cols - 1)]"
                                       << "0, cols)]"
                                       << "read-outside:44";
        QTest::newRow("a chosen pointer") << "y < rows ?"
                                          << "y <= rows ?"
                                          << "read-outside:44";
        QTest::newRow("vload in a macro") << "cols - 4"
                                          << "cols - 3"
                                          << "read-outside:31";
        QTest::newRow("a pointer in a struct") << "line.row[x]"
                                               << "line.row[x - 2]"
                                               << "read-outside:34";
        QTest::newRow("a row of a tile") << "i < SIDE"
                                         << "i <= SIDE"
                                         << "write-outside:22";
        QTest::newRow("a local pointer") << "&tile[ly][lx]"
                                         << "&tile[ly][lx + 1]"
                                         << "read-outside:30";
        QTest::newRow("a member") << "line.taps[2]"
                                  << "line.taps[x % 4]"
                                  << "read-outside:35";
        QTest::newRow("a table") << "gains[i]"
                                 << "gains[i + x % 2]"
                                 << "read-outside:30";
        QTest::newRow("a private pointer") << "last(pair, 2)"
                                           << "last(pair, 2 + x % 2)"
                                           << "read-outside:13";
        QTest::newRow("an unset element") << "pair[0] = pair[1] ="
                                          << "pair[0] ="
                                          << "uninitialised:13";
        QTest::newRow("an unset case") << "default: sum ="
                                       << "default: sum +="
                                       << "uninitialised:35";
        QTest::newRow("an unset halo") << "i < SIDE"
                                       << "i < 17"
                                       << "uninitialised:30";
        QTest::newRow("no barrier") << "barrier(CLK_LOCAL_MEM_FENCE);"
                                    << ""
                                    << "race:22 race:30";
        QTest::newRow("another fence") << "CLK_LOCAL"
                                       << "CLK_GLOBAL"
                                       << "race:22 race:30";
        QTest::newRow("no result") << "{ return numbers"
                                   << "{ if (numbers[0] > 9) return numbers"
                                   << "uninitialised:13";
        QTest::newRow("an early return") << "    barrier("
                                         << "if (x >= cols) return; barrier("
                                         << "barrier:23";
        QTest::newRow("one lane divides") << "(four) + 1"
                                          << "(four)"
                                          << "divide-by-zero:40";
        QTest::newRow("one lane overflows") << "(four) + 1"
                                            << "(four) * 0x1000000 | 1"
                                            << "overflow:40";
        QTest::newRow("one lane is a NaN") << "(whole, part,"
                                           << "(whole, part - 0.5f,"
                                           << "nan:39";
    }

    void eachWayOfWritingIsFollowed() {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, problems);
        QVERIFY(m_hard.contains(from));
        QCOMPARE(problemsIn(check(QString(m_hard).replace(from, to))), problems);
    }

    void arithmeticIsWatchedAndItsIdiomsAreLeftAlone_data() {
        QTest::addColumn<QString>("problems");
        for (const char* wrong : {"v += 80;", "v = -v;", "v = v * 1.5f;"})
            QTest::newRow(wrong) << "overflow:4";
        for (const char* wrong : {"v = v * v * v * v * v >> 24 & 255;", "uchar c = v; c += 9; v = c;",
                                  "long l = v; v = (l << 50) * 9999 & 1;", "v = mad24(v << 15, v << 15, 1) & 1;"})
            QTest::newRow(wrong) << "overflow:3";
        QTest::newRow("v = -(v << 31) & 1;") << "overflow:3";
        QTest::newRow("int2 c; c.x = v; v = c.x + c.y;") << "uninitialised:3";
        QTest::newRow("int4 c = v; v = c[x % 5] & 1;") << "read-outside:3";
        QTest::newRow("v = 200 % v;") << "divide-by-zero:3";
        QTest::newRow("v = convert_uchar_sat(255 - log(v - 9.0f));") << "nan:3";
        for (const char* right :
             {"int left = get_global_id(0) - 1; v = left < 0;", "uchar c = ~v; v = (uchar)(c + 9);",
              "uchar umat = v > 9 ? -1 : 0; v = umat ?: 1; switch (v) { case 0 ... 9: v = (src + v) - src; }",
              "v = v * 2654435761u >> 24;", "float f = v / (float)v; if (v == 0) f = 0; v = 9 * f;",
              "int unset[2], sum = unset[x % 2]; v += 0 * sum;", "int2 d = (int2)(v, 1); v = (d == 0 ? 0 : 9 / d).x;",
              "int2 a = (int2)v; v = ((int2)a.y).x + ({ int b; b = 0; b; });"})
            QTest::newRow(right) << "";
    }

    void arithmeticIsWatchedAndItsIdiomsAreLeftAlone() {
        QFETCH(QString, problems);
        QCOMPARE(problemsIn(check(plain(QTest::currentDataTag()))), problems);
    }

    void aSumOverflowsOnlyBeyondItsType() {
        QCOMPARE(problemsIn(check(plain("v = max(0, x * 4 + (y - 2) * cols - 2) & 255;"))), "");
        QCOMPARE(problemsIn(check(plain("v = (INT_MAX - 1 + x % 2) & (INT_MIN + 1 - x % 2) & 255;"))), "");
        QCOMPARE(problemsIn(check(plain("v = (INT_MAX + x % 2) & 255;"))), "overflow:3");
        QCOMPARE(problemsIn(check(plain("v = ((char2)(0, -128) - (char2)(x % 2)).y & 255;"))), "overflow:3");
    }

    void aSamplerIsUsedAsOpenClDefines() {
        const QString text =
            "uint4 take(read_only image2d_t from, sampler_t how, int2 p) { return read_imageui(from, how, p); }\n"
            "constant sampler_t how = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;\n"
            "kernel void k(read_only image2d_t src, write_only image2d_t dst) {\n"
            "int2 p = (int2)(get_global_id(0), get_global_id(1)); if (any(p >= get_image_dim(src))) return;\n"
            "write_imageui(dst, p, take(src, how, p + 1)); }";
        QCOMPARE(problemsIn(check(text)), "");
        QCOMPARE(problemsIn(check(QString(text).replace("NEAREST", "LINEAR"))), "undefined:1");
        QCOMPARE(problemsIn(check(QString(text).replace("ADDRESS_CLAMP", "ADDRESS_NONE"))), "read-outside:1");
        VERIFY_CONTAINS(problemsIn(check(QString(text).replace("(dst, p,", "(dst, p + 1,"))), "write-outside:5");
    }

    void oneWrongPixelOfTheOpenImageIsFoundAndShown() {
        const QString text = plain("v = v / ((x - 211) * (x - 211) + abs(y % 100 - 33));");
        const CheckedKernel checked = check(text);
        QCOMPARE(problemsIn(checked), "divide-by-zero:3");
        QCOMPARE(checked.problems[0].count, 2U);
        QCOMPARE(checked.wrongAreas, (std::vector<Rect>{{211, 33, 1, 1}, {211, 133, 1, 1}}));
        const WorkItem first = checked.wrongItems->next({}, false);
        QCOMPARE(first, (WorkItem{211, 33, 0}));
        QCOMPARE(checked.wrongItems->next(first, false), (WorkItem{211, 133, 0}));
        QCOMPARE(checked.wrongItems->next(first, true), (WorkItem{211, 133, 0}));
        Engine engine(m_scratch.storage());
        QCOMPARE(followPixel(engine, requestFor(text), 211, 33).notes.at(1).mistake, "It divides an integer by zero.");
        QCOMPARE(followPixel(engine, requestFor(text), 212, 33).notes.at(1).mistake, "");
    }

    void aStrayAtTheEndsOfRowsWithoutGapsIsMarkedOnEveryRow() {
        Engine engine(m_scratch.storage());
        Request request = requestFor(plain("v = src[src_offset + y * src_step + x - 1];"));
        request.source = {randomImage({512, 40})};
        QCOMPARE(checkKernel(engine, request).problems.at(0).areas, (std::vector<Rect>{{0, 0, 1, 40}}));
    }

    void whatItCannotFollowIsNamedByLine() {
        const CheckedKernel checked = check(plain("int own[2] = {v, v}; int* held[1] = {own};\nv = held[0][1];"));
        VERIFY_CONTAINS(problemsIn(checked), "Line 4: a pointer comes out of memory");
        VERIFY_CONTAINS(qs(checked.verdict()), "apart from what was left out");
    }

    void anIncludedFileSeesTheMacrosOfTheDriver() {
        const QString header = m_scratch.write("shared.h", "#ifndef __OPENCL_VERSION__\n#include <stdint.h>\n#elif "
                                                           "__OPENCL_VERSION__ > 100\n#define LAST 2\n#endif\n");
        QCOMPARE(
            problemsIn(check("#include \"" + header + "\"\n" + plain("int t[2] = {v, v}; v = t[x % 2 * LAST] & 1;"))),
            "read-outside:4");
    }

    void aLargePrivateArrayFitsOnACpu() {
        QCOMPARE(problemsIn(check(plain("float4 big[256]; for (int i = 0; i < 256; ++i) big[i] = i; v = big[v].x;"))),
                 "");
    }

    void aSearchThatRunsOutOfTimeEndsWithThree() {
        const QString endless =
            m_scratch.write("endless.cl", plain("for (volatile int on = x == 250; on;) v = 1;").toUtf8());
        const Finished done = runUmatscope({"check", m_file, "--kernel", endless, "--time-limit", "1"});
        QCOMPARE(done.status, 3);
        VERIFY_CONTAINS(done.out, "unfinished");
        QVERIFY(!done.out.contains("work-items"));
        VERIFY_CONTAINS(done.err, "The search on the open image is unfinished");
    }

    void whatAMacroBringsStandsOnTheLineThatUsesIt() {
        const Preprocessed text("#define TWICE(a) a + \\\n a\n#if N > 2\nTWICE(N\n* M)\n#endif\nQ",
                                splitOptions("-DN=3 -D M -D Q="), {"N"});
        QString lines;
        for (const Lexeme& lexeme : text.lexemes)
            lines += qs(lexeme.text) + '@' + QString::number(lexeme.line) + ' ';
        QCOMPARE(lines, "N@4 *@5 1@4 +@4 N@4 *@5 1@4 ");
        std::string bomb = "#define A0 x x\n";
        for (int level = 1; level < 40; ++level)
            bomb += fmt::format("#define A{0} A{1} A{1}\n", level, level - 1);
        QCOMPARE(Preprocessed(bomb + "A39", {}).failure, "its macros expand to too much text");
    }
};

REGISTER_SUITE(SearchTest);

} // namespace umatscope::test

#include "SearchTest.moc"
