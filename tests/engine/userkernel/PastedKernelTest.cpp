#include "engine/userkernel/dryrun/DryRun.h"
#include "engine/userkernel/source/Preprocessed.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/KernelForms.h"
#include "tests/support/OpenCv.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace umatscope::test {

class PastedKernelTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const Image m_grey = randomImage({101, 37});
    const Image m_colours = randomImage({101, 37, 3});
    const QString m_greyFile = m_scratch.save("grey.png", m_grey);
    const QString m_colourFile = m_scratch.save("colours.png", m_colours);
    const QString m_out = m_scratch.path("out.tif");
    const QString m_place =
        "int x = get_global_id(0), y = get_global_id(1), i = y * width + x; if (x >= width || y >= height) return; ";

    Finished run(const QString& source, const QStringList& options = {}, const QString& image = {}) const {
        QFile::remove(m_out);
        return runUmatscope(QStringList{"run", image.isEmpty() ? m_greyFile : image, "--json", "-o", m_out, "--kernel",
                                        m_scratch.write("k.cl", source.toUtf8())} +
                            options);
    }
    static QString noticesOf(const Finished& done) {
        return done.status == 0 ? done.at("notices").toVariant().toStringList().join('\n') : "failed: " + done.err;
    }
    /// The lines that a message offers, as the user would paste them.
    static QString linesIn(const QString& message) {
        QString lines;
        for (const QRegularExpressionMatch& match : QRegularExpression("// umat: [^\"\n]*").globalMatch(message))
            lines += match.captured() + '\n';
        return lines;
    }
    Image result(int depth = CV_8U) const {
        cv::Mat converted;
        const Image image = readImage(m_out).image;
        toMat(image).convertTo(converted, depth);
        return fromMat(converted);
    }
    Image mapped(Depth depth, const std::function<double(double)>& map) const {
        return makeImage(101, 37, depth, [&](int x, int y) { return map(m_grey.at(x, y)); });
    }

private slots:
    void eachFormRunsAsItWasPasted_data() {
        QTest::addColumn<QString>("form");
        for (const QString& form : kernelForms())
            QTest::newRow(qPrintable(form)) << form;
        QCOMPARE(kernelForms().size(), 35);
    }
    void eachFormRunsAsItWasPasted() {
        QFETCH(QString, form);
        const QStringList values = form == "mirror_padded_source" ? QStringList{"--set", "radius=3"} : QStringList();
        QCOMPARE(noticesOf(
                     run(contentOf(dataPath("kernels/forms.cl")), QStringList{"--entry", form} + values, m_colourFile)),
                 "");
        VERIFY_SAME_PIXELS(result(), expectedOfForm(form, m_colours));
    }

    void aKernelThatSwapsTwoPixelsOfARowGetsTheColours() {
        QCOMPARE(noticesOf(run(
                     "kernel void k(global const uchar* src, global uchar* dst, int width, int height) {" + m_place +
                         "if (2 * x >= width) return; int other = i + width - 1 - 2 * x; for (int c = 0; c < 3; ++c) {"
                         "dst[3 * i + c] = src[3 * other + c]; dst[3 * other + c] = src[3 * i + c]; } }",
                     {}, m_colourFile)),
                 "");
        cv::Mat mirrored;
        cv::flip(toMat(m_colours), mirrored, 1);
        VERIFY_SAME_PIXELS(result(), fromMat(mirrored));
    }

    void onlyAKernelThatChecksItsBoundsGetsARoundedRange() {
        const QString forms = contentOf(dataPath("kernels/forms.cl"));
        QCOMPARE(run(forms, {"--entry", "mirror_plain", "--local-size", "8x8"}).at("launch.global"),
                 QJsonArray({104, 40}));
        for (const char* form : {"mirror_border_test", "mirror_no_sizes", "mirror_image"}) {
            QCOMPARE(run(forms, {"--entry", form}).at("launch.global"), QJsonArray({101, 37}));
            VERIFY_CONTAINS(run(forms, {"--entry", form, "--local-size", "8x8"}).err,
                            "groups of 8 x 8 do not divide the 101 x 37 work-items");
        }
    }

    void onAGpuARangeThatNoGroupDividesGetsANotice() {
        const Finished done = run(contentOf(dataPath("kernels/forms.cl")), {"--entry", "mirror_no_sizes"},
                                  m_scratch.save("prime.png", randomImage({331, 337})));
        QCOMPARE(noticesOf(done).contains("no group of more than 1 work-item divides"),
                 done.at("device.kind") == "gpu");
        QCOMPARE(done.at("launch.global"), QJsonArray({331, 337}));
    }

    void anImageKernelThatTreatsItsChannelsAlikeKeepsTheGrey() {
        const QString source =
            "kernel void k(read_only image2d_t in, write_only image2d_t out) { int2 p = {get_global_id(0), "
            "get_global_id(1)};"
            " float4 v = read_imagef(in, p); v.x = 1 - v.x; v.y = 1 - v.y; v.z = 1 - v.z; write_imagef(out, p, v); }";
        QCOMPARE(run(source, {}, m_colourFile).status, 0);
        VERIFY_SAME_PIXELS(result(), expectedOfForm("negative", m_colours));
    }

    void whatOnlyLooksLikeColourOrASizeStaysWhatItIs() {
        const QString everyThird =
            "kernel void k(global const uchar* in, global uchar* out, int width, int height, int step) {" + m_place +
            "out[i] = in[step * y % height * width + step * x % width]; }";
        QCOMPARE(noticesOf(run(everyThird, {"--set", "step=3"})), "");
        VERIFY_SAME_PIXELS(
            result(), makeImage(101, 37, Depth::U8, [&](int x, int y) { return m_grey.at(3 * x % 101, 3 * y % 37); }));

        const QString drawing = "kernel void k(global uchar* p, int width, int height, int lineWidth) {" + m_place +
                                "if (x < lineWidth) p[i] = 9; }";
        VERIFY_CONTAINS(noticesOf(run(drawing)), "Nothing sets the kernel's argument lineWidth");
        VERIFY_SAME_PIXELS(result(),
                           makeImage(101, 37, Depth::U8, [&](int x, int y) { return x < 1 ? 9 : m_grey.at(x, y); }));
    }

    void linesCorrectAGuess() {
        const QString source = "kernel void k(global const float* in, global float* out, float lift, int width) {"
                               " int i = get_global_id(0); if (i < width) out[i] = in[i] + lift; }";
        const QString lines =
            "// umat: source f32 0..510\n// umat: slider more 0..9 = 2\n// umat: bind lift = more + 1.0 / 2 + 1 / 2\n"
            "// umat: bind width = width * height * channels\n// umat: global width * height + 5\n";
        QCOMPARE(run(lines + source, {"--set", "more=3"}).at("launch.global"), QJsonArray({3742, 1}));
        VERIFY_SAME_PIXELS(readImage(m_out).image, mapped(Depth::F32, [](double v) { return 2 * v + 3.5; }));
        VERIFY_CONTAINS(run("// umat: global wide\n" + source).err,
                        "the global size of k is a formula of numbers, width");
        VERIFY_CONTAINS(run("// umat: global width - 200\n" + source).err, "width - 200 is -99");
        VERIFY_CONTAINS(noticesOf(run("// umat: bind lfit = 2\n" + source)), "The line that binds lfit has no effect");

        const QString rgba = "kernel void k(global uchar4* in, global uchar4* out) { out[get_global_id(0)] = "
                             "in[get_global_id(0)].wxyz; }";
        QCOMPARE(run("// umat: source bgr\n// umat: result 4 rgb\n" + rgba, {}, m_colourFile).status, 0);
        QCOMPARE(readImage(m_out).image.pixel(3, 4),
                 (std::vector{255.0, m_colours.at(3, 4, 2), m_colours.at(3, 4, 1), m_colours.at(3, 4, 0)}));
    }

    void aRangeThatDoesNotSuitIsSaid() {
        const QString negative =
            "kernel void k(global %1* in, global %1* out) { int i = get_global_id(0); out[i] = %2 - in[i]; }";
        const QString notices = noticesOf(run(negative.arg("float", "1.0f")));
        VERIFY_CONTAINS(notices, "seems to take 1 for white, but its source in gets the stored values");
        VERIFY_SAME_PIXELS(readImage(m_out).image, mapped(Depth::F32, [](double v) { return 1 - v; }));
        QCOMPARE(noticesOf(run(linesIn(notices) + negative.arg("float", "1.0f"))), "");
        QCOMPARE_LT(std::abs(readImage(m_out).image.at(5, 6) - (1 - m_grey.at(5, 6) / 255)), 1e-6);

        const QString deep = m_scratch.save("deep.png", mapped(Depth::U16, [](double v) { return 257 * v; }));
        VERIFY_CONTAINS(noticesOf(run(negative.arg("uchar", "255"), {}, deep)),
                        "The image is u16, but the kernel's source in holds u8, so it is scaled to 0..255");
        VERIFY_SAME_PIXELS(result(), mapped(Depth::U8, [](double v) { return 255 - v; }));
    }

    void weightsAreAskedForInTheSizeThatTheArgumentsImply_data() {
        QTest::addColumn<QString>("reach");
        QTest::addColumn<QString>("line");
        QTest::newRow("radius") << "n"
                                << "table w float[2 * n + 1][2 * n + 1] = gaussian";
        QTest::newRow("side") << "n / 2"
                              << "table w float[n][n] = gaussian";
        QTest::newRow("fixed") << "2"
                               << "table w float[5][5] = gaussian";
    }
    void weightsAreAskedForInTheSizeThatTheArgumentsImply() {
        QFETCH(QString, reach);
        QFETCH(QString, line);
        const QString source =
            "kernel void k(global const uchar* in, constant float* w, global float* out, int width, int height, int n) "
            "{" +
            m_place + "float sum = 0; int r = " + reach +
            ", k = 0; for (int v = -r; v <= r; ++v) for (int u = -r; u <= r; ++u)"
            " sum += w[k++] * in[clamp(y + v, 0, height - 1) * width + clamp(x + u, 0, width - 1)]; out[i] = sum; }";
        const QString question = run(source).err;
        VERIFY_CONTAINS(question, "needs values for its array w");
        VERIFY_CONTAINS(question, line);
        cv::Mat input;
        cv::Mat expected;
        toMat(m_grey).convertTo(input, CV_32F);
        for (const QString value : {"gaussian", "gaussian(2.0f)", "box"}) {
            QCOMPARE(run(linesIn(question).replace("gaussian", value) + source).err, "");
            if (value == "box")
                cv::blur(input, expected, {5, 5}, {-1, -1}, cv::BORDER_REPLICATE);
            else
                cv::GaussianBlur(input, expected, {5, 5}, value == "gaussian" ? 1.1 : 2, 0, cv::BORDER_REPLICATE);
            QCOMPARE_LT(numericDifference(readImage(m_out).image, fromMat(expected), 0).largest, 1e-3);
        }
    }

    void aHistogramGetsTheRoomThatItsIndicesNeed() {
        const Finished done = run("kernel void k(global uchar* rgb, global int* counts) { int i = 3 * get_global_id(0);"
                                  " for (int c = 0; c < 3; ++c) atomic_inc(counts + 256 * c + rgb[i + c]); }",
                                  {}, m_colourFile);
        QCOMPARE(done.at("buffers.counts").toArray().size(), 768);
        QCOMPARE(done.at("buffers.counts")[512 + 7].toInt(), samplesOf(expectedOfForm("blue", m_colours)).count(7));
    }

    void aHintIsOnlyGivenOnceItHasWorked() {
        // The dry run does not know select, so it cannot follow these indices.
        const QString source =
            "kernel void k(global const uchar* in, global uchar* out) { int i = select(0, (int)get_global_id(0), 1);"
            " if (get_global_id(1) == 0) out[i] = 255 - in[i]; }";
        const QString notices = noticesOf(run(source));
        VERIFY_CONTAINS(notices, "The likely cause is the range of the kernel k");
        QCOMPARE(run(linesIn(notices.mid(notices.indexOf("The likely cause")).section('\n', 0, 0)) + source)
                     .at("unwritten_pixels"),
                 0);
        VERIFY_SAME_PIXELS(result(), mapped(Depth::U8, [](double v) { return 255 - v; }));

        const QString inner = "kernel void k(global const uchar* in, global uchar* out, int width) {"
                              " int i = get_global_id(1) * width + get_global_id(0) + width + 1; out[i] = ~in[i]; }";
        const QString failure = run(inner).err;
        VERIFY_CONTAINS(failure, "global width - 2, height - 2");
        QCOMPARE(run(linesIn(failure) + inner).at("unwritten_pixels"), 101 * 37 - 99 * 35);

        const QString hopeless = run("kernel void k(global uchar* in, global uchar* out) { out[get_global_id(0)] = "
                                     "in[get_global_id(0)]; out[-1] = 0; }")
                                     .err;
        VERIFY_CONTAINS(hopeless, "The cause is the kernel's own bounds, or one of these guesses: in is the image");
        QCOMPARE(linesIn(hopeless), "");
    }

    void rowsOfAnotherLengthAreRefused() {
        const QString source = "kernel void k(global const uchar* in, global uchar* out) { int i = get_global_id(1) * "
                               "%1 + get_global_id(0); out[i] = in[i]; }";
        VERIFY_CONTAINS(run(source.arg(512)).err, "takes its rows to be 512 pixels long, but the image is 101 wide");
        VERIFY_CONTAINS(run("kernel void k(global uchar* in, global uchar* out, int w, int h) { int i = "
                            "get_global_id(0); out[i % w * h + i / w] = in[i]; }")
                            .err,
                        "a result has the size of its source");
        QCOMPARE(run(source.arg(101)).err, "");
        VERIFY_SAME_PIXELS(result(), m_grey);
    }

    void aDryRunEndsOnAnyText() {
        const std::string forms = contentOf(dataPath("kernels/forms.cl")).toStdString();
        std::vector<std::string> texts{
            "#define A A A\n#define B(x) B(x) B(x)\nvoid k() { A B(1); }", "void f() { f(); f(); } void k() { f(); }",
            "void k() { for (int i = 0; i >= 0;) for (;1;) out[0] = 1; }", "void k() {" + std::string(5000, '(')};
        for (std::size_t start = 0; start < forms.size(); start += 37)
            texts.push_back("void k() {" + forms.substr(start, 300));
        for (const std::string& text : texts) {
            const Preprocessed expanded(text, {});
            QCOMPARE_LE(
                dryRun(expanded.words(), "k", {{"out", "uchar", KernelParameter::Space::Global}}, {}).dimensions, 3U);
        }
    }
};

REGISTER_SUITE(PastedKernelTest);

} // namespace umatscope::test

#include "PastedKernelTest.moc"
