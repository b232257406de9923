#include "engine/recipe/ChainJson.h"
#include "engine/recipe/CommandText.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <opencv2/imgproc.hpp>

namespace umatscope::test {

class UserKernelTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const Image m_image = randomImage({101, 37});
    const QString m_file = m_scratch.save("noise.png", m_image);
    const QString m_out = m_scratch.path("out.tif");
    const QString m_images =
        "global const uchar* src, int src_step, int src_offset, global uchar* dst, int dst_step, int dst_offset";

    /// A kernel with our images, sizes and those further arguments, whose statement has `x`, `y`, `in` and `out`.
    QString kernelWith(const QString& arguments, const QString& statement, const QString& head = {}) const {
        return head + "\nkernel void mine(" + m_images + ", int rows, int cols" + arguments +
               ") {\n int x = get_global_id(0), y = get_global_id(1); if (x >= cols || y >= rows) return;\n"
               " uchar in = src[src_offset + y * src_step + x]; global uchar* out = dst + dst_offset + y * "
               "dst_step;\n" +
               statement + "\n}";
    }

    Finished run(const QString& source, const QStringList& options = {}, const QString& command = "run") const {
        return runUmatscope(
            QStringList{command, m_file, "--json", "--kernel", m_scratch.write("k.cl", source.toUtf8())} +
            (command == "run" ? QStringList{"-o", m_out} : QStringList()) + options);
    }

    Image mapped(Depth depth, const std::function<double(double)>& map) const {
        return makeImage(m_image.width(), m_image.height(), depth, [&](int x, int y) { return map(m_image.at(x, y)); });
    }

    static Image sobelOf(const Image& image, double gain) {
        cv::Mat dx;
        cv::Mat dy;
        cv::Sobel(toMat(image), dx, CV_32F, 1, 0, 3, 1, 0, cv::BORDER_REPLICATE);
        cv::Sobel(toMat(image), dy, CV_32F, 0, 1, 3, 1, 0, cv::BORDER_REPLICATE);
        cv::Mat(cv::abs(dx) + cv::abs(dy)).convertTo(dx, CV_8U, gain, 0.01);
        return fromMat(dx);
    }

private slots:
    void theExamplesAgreeWithOpenCv() {
        const Image colour = randomImage({70, 21, 3});
        for (const Image& image : {m_image, colour}) {
            const auto result = [&](const QString& kernel, const QString& values) {
                const Finished done = runUmatscope({"run", m_scratch.save("in.png", image), "--channel", "all",
                                                    "--kernel", ":/kernels/" + kernel, "--set", values, "-o", m_out});
                return done.status == 0 ? readImage(m_out).image : throw Error(done.err.toStdString());
            };
            VERIFY_SAME_PIXELS(result("sobel.cl", "gain=0.25"), sobelOf(image, 0.25));
            cv::Mat expected;
            toMat(image).convertTo(expected, CV_32F);
            cv::blur(expected, expected, {5, 5}, {-1, -1}, cv::BORDER_REPLICATE);
            expected.convertTo(expected, CV_8U);
            VERIFY_SAME_PIXELS(result("tiled-blur.cl", "RADIUS=2"), fromMat(expected));
            toMat(image).convertTo(expected, CV_64F);
            cv::Mat(expected.mul(expected) / 255).convertTo(expected, CV_8U);
            VERIFY_SAME_PIXELS(result("gamma-table.cl", "gamma=0.5"), fromMat(expected));
            VERIFY_SAME_PIXELS(result("template.cl", "gain=2"), fromMat(toMat(image) * 2));
        }
    }

    void everyScalarTypeArrives() {
        const Finished done = run(
            kernelWith(", uchar a, char b, ushort c, short d, unsigned int e, int f, ulong g, long h, float i, Real T",
                       "out[x] = a == 200 && b == -3 && c == 60000 && d == -300 && e == 4000000000u && f == -7 && "
                       "g == 1UL << 40 && h == -(1L << 40) && i == 0.1f && T == 1 ? in : 0;",
                       "typedef float Real;"),
            {"--set", "a=200,b=-3,c=60000,d=-300", "--set", "e=4e9,f=-7,g=1099511627776,h=-1099511627776,i=0.1"});
        QVERIFY2(done.status == 0, qPrintable(done.err));
        VERIFY_SAME_PIXELS(readImage(m_out).image, m_image);
        VERIFY_CONTAINS(done.at("notices")[0].toString(), "Nothing sets the kernel's argument T, so it is 1");
        QVERIFY(done.at("differing_pixels").isUndefined());
        const QJsonObject kernel = done.at("steps")[0]["kernel"].toObject();
        QCOMPARE(kernel["values"]["c"], 60000);
        QCOMPARE_GE(kernel["work_group_limit"].toInt(), 64);
    }

    void aValueThatCannotTakeEffectIsPointedOut() {
        const auto notice = [&](const QString& arguments, const QString& head) {
            return run(kernelWith(arguments, "out[x] = in;", head)).at("notices")[0].toString();
        };
        VERIFY_CONTAINS(notice(", int n", "// umat: slider n 0..4 = 0.5"), "its type int cannot hold 0.5");
        VERIFY_CONTAINS(notice("", "// umat: define R 1..4\n#undef R\n#define R 3"), "#define R overrides its control");
        VERIFY_CONTAINS(run(kernelWith(", int n", "", "// umat: slider n 0..4 = 9")).err, "outside its range");
    }

    void sizesAreBoundByTheirPlaceAndTheirNames() {
        const QString body = "{ int x = get_global_id(0), y = get_global_id(1); if (x < width && y < height) "
                             "b[bo + y * bs + x] = clamp((int)a[ao + y * as + x], low, high); }";
        for (const QString list : {"constant uchar* a, int as, int ao, int width, int height, global uchar* b, int bs, "
                                   "int bo, int low, int high",
                                   "global uchar* b, int bs, int bo, int height, int width, int low, global const "
                                   "uchar* a, int as, int ao, int high"}) {
            QCOMPARE(run("kernel void threshold(" + list + ')' + body, {"--set", "low=10,high=90"}).err, "");
            VERIFY_SAME_PIXELS(readImage(m_out).image,
                               mapped(Depth::U8, [](double v) { return std::clamp(v, 10.0, 90.0); }));
        }
    }

    void buildOptionsCanWidenT() {
        const QString source = "kernel void wide(" + m_images +
                               ", int rows, int cols) { int x = get_global_id(0), y = get_global_id(1);"
                               " if (x < cols && y < rows) ((global T*)(dst + y * dst_step))[x] = ~((global const "
                               "T*)(src + y * src_step))[x]; }";
        QCOMPARE(run(source, {"--build-options", "-DT=uchar4", "--local-size", "1x1"}).at("launch.global"),
                 QJsonArray({26, 37}));
        VERIFY_SAME_PIXELS(readImage(m_out).image, mapped(Depth::U8, [](double v) { return 255 - v; }));
    }

    void theResultCanHaveAnotherDepthBeforeOrAfterTheThreshold() {
        const QString source = kernelWith("", "((global DT*)out)[x] = w[0] * in + w[1];",
                                          "// umat: result f32\n// umat: table w float[2] = {-0.5f, 10}")
                                   .replace("int cols", "int cols, constant float* w");
        QCOMPARE(run(source).err, "");
        VERIFY_SAME_PIXELS(readImage(m_out).image, mapped(Depth::F32, [](double v) { return 10 - v / 2; }));
        const QString step = "kernel:" + m_scratch.path("k.cl");
        const Finished before =
            runUmatscope({"run", m_file, "--before", step, "--thresh", "-40.25", "--verify", "--json", "-o", m_out});
        QCOMPARE(before.at("maxval"), 1);
        VERIFY_SAME_PIXELS(readImage(m_out).image, mapped(Depth::F32, [](double v) { return v <= 100 ? 1 : 0; }));
        QCOMPARE(runUmatscope({"run", m_file, "--after", step, "--before", "kernel::/kernels/template.cl,gain=2", "-o",
                               m_out, "--json"})
                     .err,
                 "");
        VERIFY_SAME_PIXELS(readImage(m_out).image, mapped(Depth::F32, [](double v) { return v > 50 ? -117.5 : 10; }));
    }

    void stepsSurviveCommandTextAndJson() {
        const std::string file = m_scratch.write("a,b.cl", kernelWith(", float gain", "").toUtf8()).toStdString();
        const auto parsedChain = [](std::vector<std::string> words) {
            words.insert(words.begin(), {"umatscope", "run", "image"});
            return parsedRecipe(words).chain;
        };
        const Chain chain = parsedChain({"--after", "kernel:" + file + ",gain=2,build-options=-D A=1,local-size=8x2",
                                         "--set", "bias=-1", "--entry", "mine"});
        QCOMPARE(chain.list(Stage::Clean).at(0).values["set"], Value(NamedNumbers{{"gain", 2}, {"bias", -1}}));
        QCOMPARE(parsedChain(chainWordsOf(chain, {})).list(Stage::Clean), chain.list(Stage::Clean));
        QCOMPARE(
            toJson(chainFromJson(Json::array({toJson(chain.list(Stage::Clean)[0])})).list(Stage::Clean).at(0)).dump(),
            toJson(chain.list(Stage::Clean)[0]).dump());
    }

    void whatCannotBeBoundIsNamedWithAWorkingForm_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("message");
        const auto row = [](const QString& source, const char* message) {
            QTest::newRow(message) << source << message;
        };
        row(kernelWith(", Pair shift", "", "typedef struct { int a, b; } Pair;"),
            "argument 9, \"Pair shift\": sliders set numbers, such as an int, a float or a float4. This form "
            "works:\nfloat shift");
        row(kernelWith(", global float* sums", "", "// umat: buffer sums int[4]"), "its buffer holds int");
        row(kernelWith(", global int* sums", "", "// umat: buffer sums int[N + 1]"), "declared defines, and not N + 1");
        row(kernelWith(", sampler_t s", "", "// umat: sampler s repeat"), "need normalised coordinates");
        row(kernelWith(", global const float* weights", "out[x] = weights[in];"),
            "// umat: table weights float[256] = i");
        row(kernelWith(", read_only image3d_t picture", ""), "picture\": an image has two dimensions");
        row("// umat: source u8\nkernel void k(global const float* a, int s, int o, global uchar* b, int t, int p) {}",
            "\"float* a\": a line declares it as u8. This form works:\n// umat: source f32");
        row(kernelWith("", "") + "kernel void second(int unused) {}", "choose its entry: mine or second");
        row("\n// umat: slidr gain 0..1\n" + kernelWith("", ""),
            "line 2 of the kernel: \"umat:\" takes slider, define");
        row("// umat: slider gain 5..1\n" + kernelWith("", ""),
            "a range must rise. This works: // umat: slider gain 0..8 = 1.5");
        row("// umat: tune N 1, 2 = 3\n" + kernelWith("", ""), "\"3\" is not 1 or 2");
        row("// umat: table w int[3] = {1, 2}\n" + kernelWith("", ""), "it lists 2 values for 3 places");
    }
    void whatCannotBeBoundIsNamedWithAWorkingForm() {
        QFETCH(QString, source);
        QFETCH(QString, message);
        const Finished done = run(source);
        VERIFY_CONTAINS(done.err, message);
        QCOMPARE(done.status, 1);
    }

    void aWrongValueIsWrongUsage() {
        const QString source = kernelWith(", uchar level", "out[x] = level * N;", "// umat: define N 1..3");
        QFile::remove(m_out);
        for (const auto& [options, message] : QList<std::pair<QStringList, QString>>{
                 {{"--set", "levle=1"}, "has no value levle to set. It has level and N"},
                 {{"--set", "level=256"}, "level takes a whole number from 0 to 255, not 256"},
                 {{"--set", "N=4"}, "N takes a whole number from 1 to 3"},
                 {{"--set", "level"}, "--set takes NAME=NUMBER"},
                 {{"--thresh", "9"}, "does not apply to a kernel of your own"},
                 {{"--verify"}, "--verify needs --reference"}}) {
            const Finished done = run(source, options);
            VERIFY_CONTAINS(done.err, message);
            QCOMPARE(done.status, 2);
        }
        QVERIFY(!QFile::exists(m_out));
        QCOMPARE(runUmatscope({"run", m_file, "--set", "a=1"}).status, 2);
        QCOMPARE(runUmatscope({"run", m_file, "--entry", "a"}).status, 2);
    }

    void aReferenceDecidesVerifyAndTheTuner() {
        const QString reference = m_scratch.save("reference.png", m_image);
        const QString source = kernelWith("", "out[x] = MODE == 2 && x == 5 ? ~in : in;", "// umat: tune MODE 1, 2, 3");
        QCOMPARE(run(source, {"--reference", reference, "--verify"}).at("differing_pixels"), 0);
        VERIFY_CONTAINS(run(source, {"--reference", reference, "--verify", "--set", "MODE=2"}).err,
                        "37 pixels differ from the reference");
        VERIFY_CONTAINS(run(source, {"--reference", m_scratch.save("small.png", randomImage({3, 3}))}).err,
                        "the reference is 3 x 3 u8");
        for (const QStringList& options : {QStringList{"--reference", reference}, QStringList()}) {
            const QList<QJsonObject> rows = run(source, options + QStringList{"--local-size", "8x2"}, "tune").rows();
            QCOMPARE(rows.size(), 3);
            for (const QJsonObject& row : rows)
                QCOMPARE(row["ok"].toBool(), row["defines"]["MODE"] != 2);
        }
    }

    void printfIsBoundedAndSilentInASweep() {
        const QString once = kernelWith("", "out[x] = 0x85; if (x + y == 0) printf(\"hello %d\\n\", rows);");
        QCOMPARE(run(once).err, "hello 37\n");
        const Finished tuned = run(once, {"--local-size", "8x2"}, "tune");
        QCOMPARE(tuned.rows().size(), 1);
        QCOMPARE(tuned.err, "");
        const QString flood =
            run(kernelWith("", "out[x] = 0; for (int i = 0; i < 4; ++i) printf(\"" + QString(99, 'x') + "\\n\");")).err;
        QCOMPARE_LT(flood.size(), (512 << 10) + 100);
        QCOMPARE_GT(flood.size(), 100'000);
    }

    void theHelpersProtectionsHold() {
        VERIFY_CONTAINS(
            run(kernelWith("", "out[x] = in; if (x + y == 0) { printf(\"last words\\n\"); dst[-1] = 0; }")).err,
            "1 byte before the start of dst\nThe kernel printed:\nlast words");
        QCOMPARE(run(kernelWith("", "if (y > 0) out[x] = in;")).at("unwritten_pixels"), 101);
        // A result that equals two fillings, as noise does by chance, is written all the same.
        QCOMPARE(run(kernelWith("", "out[x] = x + y > 0 ? in : out[x] == 0x7a ? 0x7a : 0x85;")).at("unwritten_pixels"),
                 0);
    }

    void aDiskHitIsBoundToo() {
        const QString source = kernelWith(", float gain", "out[x] = in * gain;");
        const QStringList options{"--cache-dir", m_scratch.path("own-cache"), "--set", "gain=0"};
        QCOMPARE(run(source, options).at("program.origin"), "compiled");
        QCOMPARE(run(source, options).at("program.origin"), "disk");
        VERIFY_SAME_PIXELS(readImage(m_out).image, Image(m_image.shape()));
    }
};

REGISTER_SUITE(UserKernelTest);

} // namespace umatscope::test

#include "UserKernelTest.moc"
