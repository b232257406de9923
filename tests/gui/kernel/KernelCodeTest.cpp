#include "engine/userkernel/code/KernelCode.h"
#include "engine/userkernel/UserKernelRun.h"
#include "gui/core/Format.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

#include <QDir>

namespace umatscope::test {

class KernelCodeTest : public QObject {
    Q_OBJECT

    /// Builds a program whose `main` has those statements, and gives what it prints.
    static QString outputOf(const Scratch& scratch, const QString& functions, const QString& statements) {
        const QString code = functions + "#include <iostream>\nint main() {\n" + statements + "}\n";
        const Finished built = compileWithOpenCv(scratch.write("main.cpp", code.toUtf8()), scratch.path("main"));
        const Finished run =
            built.status == 0 ? runProgram(scratch.path("main"), {}, {watchedCommand({}).at(1)}) : built;
        return run.status == 0 ? run.out : run.out + run.err;
    }
    /// The statements that make a region of a larger UMat with those pixels.
    static QString regionCode(const QString& name, const Image& image) {
        QStringList samples;
        for (const double sample : samplesOf(image))
            samples << QString::number(sample);
        return QString("static uchar %1_samples[] = {%5};\ncv::UMat %1 = cv::UMat(%3 + 9, %2 + 7, "
                       "CV_8UC(%4))(cv::Rect(3, 2, %2, %3));\n"
                       "cv::Mat(%3, %2, CV_8UC(%4), %1_samples).copyTo(%1);\n")
            .arg(name)
            .arg(image.width())
            .arg(image.height())
            .arg(image.channels())
            .arg(samples.join(','));
    }

private slots:
    void oneFunctionRunsEachFormAndAllPassesOnARegionOfAnotherSize() {
        const Scratch scratch;
        const QString file = scratch.save("colours.png", randomImage({64, 32, 3}));
        const Image colours = randomImage({23, 11, 3}, 5);
        const Image grey = expectedOfForm("blue", colours);
        QString functions;
        QString statements = "const auto differ = [](const char* name, cv::UMat got, const cv::UMat& wanted) { "
                             "got.convertTo(got, CV_8U);\n"
                             "    if (got.type() != wanted.type() || cv::norm(got, wanted, cv::NORM_INF) > 0) "
                             "std::cout << name << ' '; };\n" +
                             regionCode("colours", colours) + regionCode("blue", grey) +
                             "cv::UMat grey, total;\ncv::cvtColor(colours, grey, cv::COLOR_RGB2GRAY);\n";
        for (const char* kind : {"negative", "mirror", "cycle"})
            statements += regionCode(kind, expectedOfForm(kind, colours));
        for (const QString& form : kernelForms()) {
            const Finished done = runUmatscope(
                {"code", file, "--language", "c++", "--kernel", dataPath("kernels/forms.cl"), "--entry", form});
            QVERIFY2(done.status == 0 && !done.out.contains(", true));"), qPrintable(done.err));
            functions += done.out;
            statements +=
                QString("differ(\"%1\", run_%1(%2), %3);\n")
                    .arg(form, done.out.contains("Takes a CV_8UC3") ? "colours" : "grey", form.section('_', 0, 0));
        }
        functions += runUmatscope({"code", file, "--language", "c++", "--kernel", dataPath("kernels/passes.cl")}).out;
        for (const int radius : {1, 3, 0})
            statements += '{' + regionCode("wanted", aboveMeanSum(grey, radius)) +
                          QString("differ(\"passes\", run_across_down_add_up_above_mean(blue, total, %1), wanted); }\n")
                              .arg(radius);
        QCOMPARE(outputOf(scratch, functions, statements + "std::cout << \"done\";"), "done");
    }

    void theCodeOfACaptureTakesItsLayoutFromTheUMats() {
        const Scratch scratch;
        const QString script =
            scratch.write("flip.py", "import cv2, numpy\nimage = cv2.UMat(numpy.zeros((48, 320), numpy.uint8))\n"
                                     "cv2.threshold(image, 100, 255, cv2.THRESH_BINARY)[1].get()\n"
                                     "cv2.erode(image, numpy.ones((7, 7), numpy.uint8)).get()\n");
        runWatch({"--capture", "threshold=" + scratch.path("a.umscapture"), "--capture",
                  "morph=" + scratch.path("b.umscapture")},
                 pythonCommand({script}));
        QString functions;
        for (const char* capture : {"a.umscapture", "b.umscapture"})
            functions += runUmatscope({"code", scratch.path(capture), "--language", "c++"}).out;
        QCOMPARE(outputOf(scratch, functions, R"(cv::Mat noise(90, 512, CV_8U);
cv::randu(noise, 0, 256);
for (const bool erodes : {false, true}) {
    const cv::Rect from(32, 5, 160, 61), to(64, 20, 160, 61);
    cv::Mat wanted(100, 256, CV_8U, cv::Scalar(7));
    cv::UMat source = noise.getUMat(cv::ACCESS_READ).clone()(from), whole = wanted.getUMat(cv::ACCESS_READ).clone(), result = whole(to);
    erodes ? run_morph(source, result) : run_threshold(source, result);
    erodes ? cv::erode(noise(from), wanted(to), cv::Mat::ones(7, 7, CV_8U)) : void(cv::threshold(noise(from), wanted(to), 100, 255, 0));
    std::cout << cv::norm(whole, wanted, cv::NORM_L1) << ' ';
}
cv::UMat odd(9, 33, CV_8U), other(9, 33, CV_8U);
try { run_threshold(odd, other); } catch (const cv::Exception&) { std::cout << "refused"; }
)"),
                 "0 0 refused");
    }

    void theCopiedCodeCompilesAndGivesTheSamePixels() {
        const Scratch scratch;
        const QString odd =
            scratch.write("odd.cl", contentOf(":/kernels/template.cl").replace("brighten", "odd") + "// )cl\" */\n");
        const QString rich = scratch.write(
            "rich.cl", "// umat: buffer sums long[2]\n"
                       "kernel void rich(read_only image2d_t in, sampler_t s, global const uchar* b, int b_step, int "
                       "b_offset, write_only image2d_t out, int rows, int cols,"
                       " int3 shift, local uint* own, global long* sums) { int2 p = (int2)(get_global_id(0), "
                       "get_global_id(1)); if (p.x >= cols || p.y >= rows) return;"
                       " uint i = get_local_id(1) * get_local_size(0) + get_local_id(0); own[i] = b[b_offset + p.y * "
                       "b_step + p.x] + sums[1];"
                       " write_imageui(out, p, read_imageui(in, s, p + shift.xz) ^ own[i]); }");
        const Image image = randomImage({101, 37});
        const std::string second = "b=" + scratch.save("b.png", image).toStdString();
        Engine engine(scratch.storage());
        QString code;
        QString calls;
        QByteArray expected;
        for (const std::vector<std::string>& options :
             std::vector<std::vector<std::string>>{{":/kernels/sobel.cl", "--set", "gain=0.3"},
                                                   {":/kernels/gamma-table.cl", "--set", "gamma=0.7"},
                                                   {":/kernels/tiled-blur.cl", "--set", "RADIUS=5,TILE_X=8"},
                                                   {":/kernels/soft-threshold.cl", "--thresh", "77", "--stride", "4"},
                                                   {rich.toStdString(), "--set", "shift.z=-2", "--input", second},
                                                   {odd.toStdString(), "--build-options", "-D TEXT=?\?/x"}}) {
            std::vector<std::string> words{"umatscope", "run", "image", "--kernel"};
            words.insert(words.end(), options.begin(), options.end());
            const Ran ran = runOn(engine, {image, parsedRecipe(words).chain});
            code += qs(kernelCode(*ran.report.userKernel()));
            calls += qs("show(run_" + UserKernelRun::of(*ran.report.userKernel())->found.entry +
                        (options[0] == rich.toStdString() ? "(image, image, sums));\n" : "(image));\n"));
            for (const double sample : samplesOf(ran.picture))
                expected += QByteArray::number(sample) + ' ';
        }
        const QString pair = scratch.path("pair.umscapture");
        runWatch({"--capture", "b=" + pair}, watchedCommand({"plain", "b"}));
        const Request replay = Recipe().requestFor(Document::ofCapture(toPath(pair)));
        code += qs(replayCode(*runOn(engine, replay).report.userKernel(), *replay.source.capture));
        calls += "cv::UMat data(1, 4096, CV_32F, cv::Scalar(6)); run_b(data); data.colRange(4094, "
                 "4096).convertTo(data, CV_8U); show(data);\n";
        expected += "7 7 ";
        QStringList samples;
        for (const double sample : samplesOf(image))
            samples << QString::number(sample);
        code += "#include <iostream>\n"
                "void show(const cv::UMat& result) { for (int v : "
                "cv::Mat_<uchar>(result.getMat(cv::ACCESS_READ).clone())) std::cout << v << ' '; }\n"
                "int main() { static uchar samples[] = {" +
                samples.join(',') +
                "};\n"
                "cv::UMat image, sums; cv::Mat(37, 101, CV_8U, samples).copyTo(image);\n" +
                calls + "}\n";

        const Finished built = compileWithOpenCv(scratch.write("main.cpp", code.toUtf8()), scratch.path("main"));

        QVERIFY2(built.status == 0, qPrintable(built.err));
        const Finished run = runProgram(scratch.path("main"), {}, {watchedCommand({}).at(1)});
        QVERIFY2(run.out == expected, qPrintable(run.err));
    }
};

REGISTER_SUITE(KernelCodeTest);

} // namespace umatscope::test

#include "KernelCodeTest.moc"
#include "tests/support/KernelForms.h"
