#include "gui/kernel/KernelCode.h"
#include "engine/own/OwnRun.h"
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
        const Image image = randomImage({101, 37});
        Engine engine(scratch.storage());
        QString code;
        QString calls;
        QByteArray expected;
        for (const std::vector<std::string>& options :
             std::vector<std::vector<std::string>>{{":/kernels/sobel.cl", "--set", "gain=0.3"},
                                                   {":/kernels/gamma-table.cl", "--set", "gamma=0.7"},
                                                   {":/kernels/tiled-blur.cl", "--set", "RADIUS=5,TILE_X=8"},
                                                   {":/kernels/soft-threshold.cl", "--thresh", "77", "--stride", "4"},
                                                   {odd.toStdString(), "--build-options", "-D TEXT=?\?/x"}}) {
            std::vector<std::string> words{"umatscope", "run", "image", "--kernel"};
            words.insert(words.end(), options.begin(), options.end());
            const Ran ran = runOn(engine, {image, parsedRecipe(words).chain});
            code += qs(kernelCode(*ran.report.apart()));
            calls += qs("show(run_" + ran.report.apart()->own->found.entry + "(image));\n");
            for (const double sample : samplesOf(ran.picture))
                expected += QByteArray::number(sample) + ' ';
        }
        QStringList samples;
        for (const double sample : samplesOf(image))
            samples << QString::number(sample);
        code += "#include <iostream>\n"
                "void show(const cv::UMat& result) { for (int v : "
                "cv::Mat_<uchar>(result.getMat(cv::ACCESS_READ).clone())) std::cout << v << ' '; }\n"
                "int main() { static uchar samples[] = {" +
                samples.join(',') +
                "};\n"
                "cv::UMat image; cv::Mat(37, 101, CV_8U, samples).copyTo(image);\n" +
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
