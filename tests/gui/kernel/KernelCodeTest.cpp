#include "engine/userkernel/KernelCode.h"
#include "engine/userkernel/UserKernelRun.h"
#include "gui/core/Format.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

#include <QDir>

namespace umatscope::test {

class KernelCodeTest : public QObject {
    Q_OBJECT

private slots:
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
        code += qs(kernelCode(*runOn(engine, replay).report.userKernel(), replay.source.capture.get()));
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
