#include "engine/base/Contest.h"
#include "gui/core/Format.h"
#include "kernels/Sources.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"

#include <opencv2/imgproc.hpp>

namespace umatscope::test {

class ArgumentsTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const Image m_image = randomImage({101, 37});
    const QString m_file = m_scratch.save("noise.png", m_image);
    const QString m_out = m_scratch.path("out.tif");

    Finished run(const QString& kernel, const QStringList& options = {}, const QString& image = {}) const {
        const QString file =
            kernel.endsWith(".cl") ? dataPath("kernels/" + kernel) : m_scratch.write("k.cl", kernel.toUtf8());
        return runUmatscope(
            QStringList{"run", image.isEmpty() ? m_file : image, "--json", "--kernel", file, "-o", m_out} + options);
    }

private slots:
    void aSecondSourceArrivesAndSurvivesARecipe() {
        const Image other = randomImage(m_image.shape(), 7);
        const QString second = m_scratch.save("a,b.png", other);
        const QString recipe = m_scratch.path("recipe.json");
        cv::Mat expected;
        cv::absdiff(toMat(m_image), toMat(other), expected);
        QCOMPARE(run("two-inputs.cl", {"--input", "b=" + second, "--save-recipe", recipe}).err, "");
        VERIFY_SAME_PIXELS(readImage(m_out).image, fromMat(expected));
        QFile::remove(m_out);
        QCOMPARE(runUmatscope({"run", m_file, "--recipe", recipe, "-o", m_out}).err, "");
        VERIFY_SAME_PIXELS(readImage(m_out).image, fromMat(expected));
        QCOMPARE(runUmatscope({"run", m_file, "--before",
                               "kernel:" + dataPath("kernels/two-inputs.cl") + ",input=a=" + second, "--type", "tozero",
                               "--thresh", "0", "-o", m_out})
                     .status,
                 0);
        VERIFY_SAME_PIXELS(readImage(m_out).image, fromMat(expected));

        VERIFY_CONTAINS(run("two-inputs.cl").err, "needs an image. Give it with --input b=IMAGE");
        VERIFY_CONTAINS(run("two-inputs.cl", {"--input", "c=" + second}).err, "has no further source c. It has b");
        VERIFY_CONTAINS(run("two-inputs.cl", {"--input", "b=" + m_scratch.save("small.png", randomImage({9, 9}))}).err,
                        "its image is 9 x 9 u8 with 1 channel, and the first is 101 x 37");
        VERIFY_CONTAINS(run("two-inputs.cl", {"--input", "b=" + second, "-o", second}).err, "the kernel's source b");
    }

    void aSourceWithItsOwnRowsAndColumnsCanHaveAnotherSize() {
        const Image tile = randomImage({5, 3}, 2);
        QCOMPARE(run("kernel void k(global const uchar* src, int ss, int so, global const uchar* t, int ts, int to, "
                     "int t_rows, int t_cols,"
                     " global uchar* dst, int ds, int d0, int rows, int cols) { int x = get_global_id(0), y = "
                     "get_global_id(1);"
                     " if (x < cols && y < rows) dst[d0 + y * ds + x] = t[to + y % t_rows * ts + x % t_cols]; }",
                     {"--input", "t=" + m_scratch.save("tile.png", tile)})
                     .err,
                 "");
        VERIFY_SAME_PIXELS(readImage(m_out).image,
                           makeImage(101, 37, Depth::U8, [&](int x, int y) { return tile.at(x % 5, y % 3); }));
    }

    void aBufferStartsAsZerosInEachRunAndTheImagePassesThrough() {
        const QString declared = "// umat: define BINS 256..300\n// umat: buffer h int[(BINS + 1) / 2 * 2]\n" +
                                 contentOf(dataPath("kernels/histogram.cl"));
        for (const QString& kernel : {QString("histogram.cl"), declared}) {
            const Finished done = run(kernel, {"--repeat", "2"});
            const QJsonArray counts = done.at("buffers.h", 1).toArray();
            QCOMPARE(counts.size(), 256);
            for (int value = 0; value < 256; ++value)
                QCOMPARE(counts[value].toInt(), samplesOf(m_image).count(value));
            QCOMPARE(done.at("notices")[0].toString().startsWith("Nothing declares h"), kernel != declared);
            VERIFY_SAME_PIXELS(readImage(m_out).image, m_image);
        }
        VERIFY_CONTAINS(run("// umat: buffer h int[200]\n" + contentOf(dataPath("kernels/histogram.cl"))).err,
                        "after the end of h");
    }

    void vectorsAndLocalPointersArrive() {
        const Finished done = run("// umat: local 8 2\n// umat: buffer wide int[32]\n// umat: buffer seen "
                                  "float3[2]\n// umat: slider w 0..9 = 4\n"
                                  "kernel void k(global const uchar* src, int ss, int so, int rows, int cols, float3 "
                                  "w, uchar16 v, local int* wide, local int* each, global float3* seen) {"
                                  " int i = get_local_id(1) * 8 + get_local_id(0); wide[31 - i] = i; each[i] = 2 * i; "
                                  "barrier(CLK_LOCAL_MEM_FENCE);"
                                  " if (get_global_id(0) + get_global_id(1) == 0) { seen[0] = w; seen[1] = "
                                  "(float3)(wide[16], each[15], v.x + v.sf); } }",
                                  {"--set", "w.y=0.5,v=3,v.sf=200"});
        QCOMPARE(done.at("buffers.seen"), QJsonArray({4, 0.5, 4, 15, 30, 203}));
    }

    void imagesAndSamplersArrive() {
        const QString shifted =
            "kernel void k(read_only image2d_t in, sampler_t s, write_only image2d_t out, int width, int height) {"
            " int2 p = (int2)(get_global_id(0), get_global_id(1)); if (p.x < width && p.y < height) write_image%1(out, "
            "p, read_image%1(in, s, p + (int2)(1, 0))); }";
        for (const auto& [shape, kind] : {std::pair{Shape{70, 21, 3}, "f"}, {Shape{33, 5, 1, Depth::U16}, "ui"}}) {
            const Image image = randomImage(shape);
            for (const auto& [head, border] :
                 {std::pair{"", cv::BORDER_REPLICATE}, {"// umat: sampler s nearest zero\n", cv::BORDER_CONSTANT}}) {
                QCOMPARE(run(head + shifted.arg(kind), {"--channel", "all"}, m_scratch.save("in.tif", image)).err, "");
                cv::Mat expected;
                cv::copyMakeBorder(toMat(image).colRange(1, shape.width).clone(), expected, 0, 0, 0, 1, border);
                VERIFY_SAME_PIXELS(readImage(m_out).image, fromMat(expected));
            }
        }
    }

    void aToleranceAcceptsRoundingAndNoMore() {
        cv::Mat blurred;
        toMat(m_image).convertTo(blurred, CV_32F);
        cv::GaussianBlur(blurred, blurred, {3, 3}, std::sqrt(0.81), 0, cv::BORDER_REPLICATE);
        const QStringList options{"--reference", m_scratch.save("reference.tif", fromMat(blurred)), "--verify"};
        VERIFY_CONTAINS(run("float-blur.cl", options).err, "differ from the reference, by up to");
        const Finished near = run("float-blur.cl", options + QStringList{"--tolerance", "1e-3"});
        QCOMPARE(near.at("differing_pixels"), 0);
        QCOMPARE_GT(near.at("largest_difference").toDouble(), 0);
        QCOMPARE_LT(near.at("largest_difference").toDouble(), 1e-3);
        blurred.at<float>(3, 4) = NAN;
        m_scratch.save("reference.tif", fromMat(blurred));
        VERIFY_CONTAINS(run("float-blur.cl", options + QStringList{"--tolerance", "1e9"}).err,
                        "1 pixels differ from the reference, by up to inf");
        QCOMPARE(run("float-blur.cl", {"--tolerance", "-1"}).status, 2);
    }

    void aContestSeesThroughAChangingLoad() {
        std::vector<double> first;
        std::vector<double> second;
        std::vector<double> faster;
        for (int round = 0; round < 20; ++round) {
            const double load = round < 11 ? 6 : 1;
            first.push_back(load * (round % 2 == 0 ? 1.1 : 1));
            second.push_back(load * (round % 2 == 0 ? 1 : 1.1));
            faster.push_back(first.back() * 0.9);
        }
        QCOMPARE(Contest::of(first, second).verdict, Contest::Verdict::NoDifference);
        QCOMPARE(Contest::of(faster, first).verdict, Contest::Verdict::Faster);
        QCOMPARE(Contest::of(first, faster).verdict, Contest::Verdict::Slower);
        QCOMPARE(Contest::of({0.9, 0.9, 0.9, 0.9}, {1, 1, 1, 1}).verdict, Contest::Verdict::NoDifference);
        QCOMPARE(Contest::of({0.5, 0.5, 0.5, 0.5}, {1, 1, 1, 1}).verdict, Contest::Verdict::Faster);
    }

    void aLocalSizeThatTheSourceFixesIsNotSwept() {
        const QString tiled = contentOf(dataPath("kernels/unset-sum.cl")).replace("int s;", "int s = 0;");
        const QString fixed = "#define TX 16\n#define TY 16\n" + tiled.mid(tiled.indexOf("__kernel"));
        VERIFY_CONTAINS(runUmatscope({"tune", m_file, "--kernel", m_scratch.write("fixed.cl", fixed.toUtf8())}).err,
                        "the kernel fixes its local size");
    }
};

REGISTER_SUITE(ArgumentsTest);

} // namespace umatscope::test

#include "ArgumentsTest.moc"
